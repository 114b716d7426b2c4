/* The WebGL2 backend. It has no storage buffers, so what shaders index lives in integer textures, which take
 * partial uploads and copies with no extension. */
#pragma once

#include "base/list.h"
#include "gpu/backends.h"

#include <GLES3/gl3.h>
#include <emscripten/html5_webgl.h>

/* Objects for which nobody has yet asked whether there was memory, since asking waits for the GPU. */
typedef struct myr_gl_unchecked {
    size_t bytes;
    myr_resource *largest; /* retained */
} myr_gl_unchecked;

/* Reference-counted, since a timer may outlast it. */
typedef struct myr_gl {
    myr_gpu gpu;
    EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context;
    myr_gl_host host;
    GLuint empty_vertex_array, copy_framebuffer;
    uint32_t known_state; /* the MYR_GL_STATE groups that have been reset */
    bool compiles_in_parallel;
    myr_gl_unchecked unchecked;
    uint32_t memory_failures; /* found so far */
    myr_list waits;
    bool polls; /* a timer is set */
    bool refuses_reads;
} myr_gl;

typedef struct myr_gl_object {
    GLuint name; /* the buffer, texture, program, or framebuffer to draw into */
    /* Of a target. */
    GLuint resolved;         /* the framebuffer to read, which is `name` without antialiasing */
    GLuint renderbuffers[3]; /* colour, depth, resolved colour */
    /* Of vertices. */
    GLuint vertex_array;
    uint32_t indices_serial; /* of the buffer that the vertex array holds */
    /* Of a program. */
    GLuint shaders[2]; /* until it is finished */
    bool finished;
    GLint subdraw_location; /* of the uniform that stands in for gl_DrawID */
} myr_gl_object;

/* The first member of something that waits for the GPU without blocking. */
typedef struct myr_gl_wait {
    myr_link link;
    GLsync fence;
    bool is_read;
    bool (*is_ready)(const struct myr_gl_wait *wait); /* if NULL, the fence decides */
    void (*end)(myr_gl *gl, struct myr_gl_wait *wait);
} myr_gl_wait;

/* Texture units, in the order of the inputs from MYR_INPUT_MATRICES on. */
enum { MYR_UNIT_MATRICES, MYR_UNIT_EXTRAS, MYR_UNIT_LIST, MYR_UNIT_PARTS, MYR_UNIT_MAP, MYR_UNIT_COUNT };
_Static_assert(MYR_UNIT_COUNT == MYR_INPUT_COUNT - MYR_INPUT_MATRICES, "each of those inputs has a unit");

/* The last binding that every GPU has. A host seldom uses it, and saving one that is in use is slow. */
enum { MYR_GL_UNIFORM_BINDING = 23 };

/* As in draw.glsl; the least that WebGL2 promises. */
enum { MYR_LINE_TEXELS = 2048 };

static inline myr_gl *myr_gl_make_current(myr_gpu *gpu) {
    emscripten_webgl_make_context_current(((myr_gl *)gpu)->context);
    return (myr_gl *)gpu;
}

/* Whether the GPU still answers, and so whether its last answer counts. The browser may learn of a crash only in a
 * later task, and until then fails every query while it holds the context for good. This waits for the GPU. */
static inline bool myr_gl_is_responding(void) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    return glCheckFramebufferStatus(GL_READ_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static inline GLuint myr_gl_name(const myr_resource *resource) {
    return ((const myr_gl_object *)resource->object)->name;
}

/* A guest's context saves a unit's bindings when the unit is chosen, so the two calls belong together. */
static inline void myr_gl_bind_texture(GLuint unit, GLuint name) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, name);
}

/* state.c */
enum { MYR_GL_STATE_UNPACK = 1, MYR_GL_STATE_PACK = 2, MYR_GL_STATE_DRAW = 4, MYR_GL_STATE_BLEND = 8 };

/* Gives a group of state the values that we count on, unless it is known to have them. */
void myr_gl_reset_state(myr_gl *gl, uint32_t group);
void myr_gl_restore_state(myr_gpu *gpu);

/* memory.c */
/* Leaves a new resource for the next check of memory. */
void myr_gl_note_unchecked(myr_gl *gl, myr_resource *resource);
/* Whether the error flags tell of exhausted memory. This clears them, so a guest does not look. */
bool myr_gl_take_memory_error(myr_gl *gl);
bool myr_gl_lacked_memory(myr_gl *gl, myr_gl_unchecked unchecked);
myr_status myr_gl_check_memory(myr_gpu *gpu);

/* waits.c */
void myr_gl_begin_wait(myr_gl *gl, myr_gl_wait *wait);
/* These end waits now, blocking if need be. */
void myr_gl_finish_reads(myr_gpu *gpu);
void myr_gl_end_waits(myr_gl *gl);

/* buffers.c */
void myr_gl_create_buffer(const myr_gl *gl, const myr_resource *buffer, myr_gl_object *object);
GLuint myr_gl_create_array(const myr_resource *array);
GLuint myr_gl_create_texture(myr_gl *gl, const myr_image *image);
void myr_gl_write(myr_resource *buffer, size_t offset, const void *data, size_t bytes);
void myr_gl_copy(myr_resource *from, size_t from_offset, myr_resource *to, size_t to_offset, size_t bytes);

/* programs.c */
void myr_gl_create_program(const char *source, myr_gl_object *object);
void myr_gl_delete_program(const myr_gl *gl, myr_gl_object *object);
myr_status myr_gl_finish_program(myr_resource *program);
void myr_gl_compile(const myr_pass *pass, myr_done_callback callback, void *user);

/* passes.c */
void myr_gl_create_target(const myr_gpu *gpu, const myr_resource *target, myr_gl_object *object);
void myr_gl_draw(const myr_pass *pass);

/* readback.c */
void myr_gl_read(myr_resource *target, myr_readout_callback callback, void *user);
