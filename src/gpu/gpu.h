/* The interface to a graphics API. A backend moves bytes, compiles programs and issues draws; it knows nothing
 * of pools, meshes or renderers, and reports back only through the callbacks here. */
#pragma once

#include "base/memory.h"

typedef enum myr_resource_kind {
    MYR_RESOURCE_VERTICES,
    MYR_RESOURCE_INDICES,
    MYR_RESOURCE_UNIFORMS,
    MYR_RESOURCE_MATRICES, /* read by shaders sixteen bytes at a time */
    MYR_RESOURCE_WORDS,    /* read by shaders four bytes at a time */
    MYR_RESOURCE_TEXTURE,
    MYR_RESOURCE_PROGRAM,
    MYR_RESOURCE_FRAME, /* the target that is shown on the canvas */
    MYR_RESOURCE_PICK,  /* a target without antialiasing */
    MYR_RESOURCE_COPY,  /* the same, for a guest's frame to be read from */
} myr_resource_kind;

/* The struct is reference-counted and may outlive its GPU object, so that the last frame can be replayed for
 * picking whatever has been freed since. */
typedef struct myr_resource {
    struct myr_gpu *gpu;     /* NULL once destroyed */
    struct myr_gpu *creator; /* stays set; a backend that reports late keeps it alive */
    myr_resource_kind kind;
    uint32_t serial;
    size_t bytes;
    uint32_t width, height; /* of textures and targets */
    void *object;           /* the backend's */
    /* Of a program: receives a compiler's message about a line of its source, or with line 0 about all of it. */
    void (*on_compile_error)(struct myr_resource *program, uint32_t line, const char *message, bool late);
} myr_resource;

typedef struct myr_image {
    uint8_t *pixels; /* sRGB RGBA, bottom row first, each mipmap after the last */
    size_t bytes;
    uint32_t width, height, levels;
    bool nearest, repeats;
} myr_image;

static inline uint32_t myr_mipmap_side(uint32_t side, uint32_t level) {
    return MYR_MAX(side >> level, 1);
}

/* The size of one uniform block: the offset alignment that every GPU accepts. */
enum { MYR_UNIFORM_BYTES = 256 };

/* On WebGPU, the storage buffers that a draw's vertex shader reads. A host's device must allow as many. */
enum { MYR_VERTEX_STORAGE_BUFFERS = 4 };

enum {
    MYR_INPUT_PROGRAM,
    MYR_INPUT_VERTICES,
    MYR_INPUT_INDICES,
    MYR_INPUT_MATRICES,
    MYR_INPUT_EXTRAS, /* the other columns; the matrices stand in if there are none */
    MYR_INPUT_LIST,   /* the rows to draw; the matrices stand in if all are drawn */
    MYR_INPUT_PARTS,  /* the matrices of parts; NULL, as no other is, if the program does not draw parts */
    MYR_INPUT_TEXTURE,
    MYR_INPUT_COUNT,
};

typedef struct myr_draw_state {
    myr_side side; /* which winding to keep: front is counter-clockwise */
    myr_blending blending;
    bool blended, depth_write;
} myr_draw_state;

static inline bool myr_same_state(myr_draw_state a, myr_draw_state b) {
    return a.side == b.side && a.blending == b.blending && a.blended == b.blended && a.depth_write == b.depth_write;
}

/* Draws that share their inputs, state and uniforms. Each array has an item for each. A GLSL program is told which of
 * them it is drawing, and a WGSL program counts its instances from `first_instances`. */
typedef struct myr_subdraws {
    const uint32_t *index_counts, *index_offsets; /* the offsets are in bytes */
    const uint32_t *instance_counts, *first_instances;
    uint32_t count;
} myr_subdraws;

typedef struct myr_draw {
    myr_resource *inputs[MYR_INPUT_COUNT];
    uint32_t unread; /* bit i is set if any resource of the same sort would do for input i */
    myr_draw_state state;
    uint32_t index_count, instance_count;
    /* If set, the GPU has written the counts here. */
    myr_resource *arguments;
    uint32_t arguments_offset;
    /* If set, these are drawn in place of the counts. They last as long as the GPU object of the list. */
    const myr_subdraws *subdraws;
} myr_draw;

/* What a guest draws into. A guest is a renderer on a context or device that belongs to other code, its host. */
typedef struct myr_host_target {
    int32_t x, y; /* of the viewport */
    uint32_t width, height;
    bool linear; /* it takes linear colour, not sRGB */
    /* WebGL2 draws into the framebuffer that is bound. With this, its clip space has depth from 0, as WebGPU's has. */
    bool clips_at_zero;
    /* WebGPU's texture views, and their WGPUTextureFormats. Compiling needs no views. */
    void *color, *depth;
    uint32_t color_format, depth_format, samples;
} myr_host_target;

/* Draws into a target of ours or into the host's. Draw i uses uniform block i. */
typedef struct myr_pass {
    struct myr_gpu *gpu;
    myr_resource *target;
    const myr_host_target *host; /* in place of `target` */
    myr_resource *uniforms;
    const myr_draw *draws;
    uint32_t draw_count;
    float clear[4];
    bool loads;    /* it draws over what the target has, without clearing */
    bool stores;   /* a later pass may load the depth and the samples */
    bool reversed; /* depth falls with distance */
} myr_pass;

typedef struct myr_readout {
    const uint8_t *top_row; /* NULL on failure */
    ptrdiff_t stride;
    bool blue_first;
    myr_status failure; /* already recorded; left at MYR_OK, a failure is taken for a lost GPU */
} myr_readout;

typedef void (*myr_readout_callback)(void *user, myr_readout readout);

typedef void (*myr_done_callback)(void *user, myr_status status);

typedef enum myr_language { MYR_LANGUAGE_GLSL, MYR_LANGUAGE_WGSL } myr_language;

typedef struct myr_backend {
    myr_language language;
    /* `content` is a myr_image for a texture, source text for a program, and otherwise NULL. */
    myr_status (*create)(struct myr_gpu *gpu, myr_resource *resource, const void *content);
    void (*destroy)(myr_resource *resource);
    /* Writes, copies and passes take effect in the order of the calls. */
    void (*write)(myr_resource *buffer, size_t offset, const void *data, size_t bytes);
    void (*copy)(myr_resource *from, size_t from_offset, myr_resource *to, size_t to_offset, size_t bytes);
    void (*draw)(const myr_pass *pass);
    void (*read)(myr_resource *target, myr_readout_callback callback, void *user);
    /* Frees the myr_gpu, whose resources are gone. */
    void (*shut_down)(struct myr_gpu *gpu);
    /* Calls back once the pass would no longer wait for a compiler. Without a target it stands for a frame on the
     * canvas. Its draws need only a program and a state, and last until then; a program may be destroyed meanwhile. */
    void (*compile)(const myr_pass *pass, myr_done_callback callback, void *user);
    /* Optional. Waits for a program's compiler and reports its errors. It comes before the program's first draw. */
    myr_status (*finish_program)(myr_resource *program);
    /* Optional. Answers the reads that are under way now, blocking if need be, and refuses any more. */
    void (*finish_reads)(struct myr_gpu *gpu);
    /* Optional. Gives a host back the state that the calls since the last time have changed. */
    void (*restore_state)(struct myr_gpu *gpu);
} myr_backend;

/* What a GPU tells outside any call. Each function may be NULL. */
typedef struct myr_gpu_listener {
    void (*shader_failed)(void *user, const char *message);
    /* There was no memory for the resource after all. It may have been destroyed since. */
    void (*memory_refused)(void *user, myr_resource *resource);
    void *user;
} myr_gpu_listener;

/* The first member of a backend's own state. */
typedef struct myr_gpu {
    const myr_backend *backend;
    bool is_guest, antialias;
    bool has_multi_draw; /* all the subdraws of a draw take one call */
    uint32_t max_texture_size;
    size_t max_matrix_bytes, max_word_bytes, max_buffer_bytes;
    uint32_t serials; /* the last that a resource was given */
    myr_render_info info;
    myr_gpu_listener listener;
    /* Optional. Says whether all that was created since the last call found memory, where `create` could not. */
    myr_status (*check_memory)(struct myr_gpu *gpu);
} myr_gpu;

static inline myr_status myr_gpu_lost(void) {
    return myr_fail(MYR_ERROR_GPU_LOST, "number of GPUs", 0);
}

static inline void myr_gpu_restore_state(myr_gpu *gpu) {
    if (gpu->backend->restore_state) gpu->backend->restore_state(gpu);
}

/* For backends. `late` is set if no call is under way that could return the error. */
static inline void myr_program_fail(myr_resource *program, uint32_t line, const char *message, bool late) {
    program->on_compile_error(program, line, message, late);
}

/* For backends. */
static inline void myr_resource_refused(myr_resource *resource) {
    const myr_gpu_listener *listener = &resource->creator->listener;
    if (listener->memory_refused) listener->memory_refused(listener->user, resource);
}
