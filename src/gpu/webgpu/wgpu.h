/* The WebGPU backend, on the webgpu.h of Emscripten 4.0.9. */
#pragma once

#include "base/list.h"
#include "gpu/gpu.h"

#include <webgpu/webgpu.h>

/* Bind groups. */
enum { MYR_GROUP_UNIFORMS, MYR_GROUP_INSTANCES, MYR_GROUP_TEXTURE, MYR_GROUP_COUNT };

typedef struct myr_wgpu {
    myr_gpu gpu;
    WGPUDevice device;
    WGPUQueue queue;
    WGPUSurface surface;      /* NULL for a guest */
    WGPUTextureFormat format; /* of our own targets */
    WGPUBindGroupLayout group_layouts[MYR_GROUP_COUNT];
    WGPUPipelineLayout pipeline_layout;
    WGPUCommandEncoder encoder; /* holds commands that are not yet submitted */
    bool watching_memory;
    myr_list waits, compilations;
} myr_wgpu;

/* The first member of something that the GPU has yet to answer about. */
typedef struct myr_wgpu_wait {
    myr_link link;
    myr_wgpu *wgpu; /* retained; NULL while not waiting */
    uint32_t answers_due;
    void (*end)(struct myr_wgpu_wait *wait);
} myr_wgpu_wait;

typedef struct myr_wgpu_buffer {
    WGPUBuffer buffer;
    /* For uniforms, their group. For matrices, the last made with them, and the serials of its other buffers. */
    WGPUBindGroup group;
    uint32_t extras_serial, list_serial, parts_serial;
} myr_wgpu_buffer;

typedef struct myr_wgpu_texture {
    WGPUTexture texture;
    WGPUBindGroup group;
} myr_wgpu_texture;

/* All that a pipeline depends on but its program, without padding, so that its bytes can be compared. */
typedef struct myr_pipeline_key {
    uint16_t color_format, depth_format;
    uint8_t samples, side, blending;
    bool blended, depth_write, reversed;
} myr_pipeline_key;

/* A program keeps this many: three sides, opaque or three blendings, depth written or not, in two kinds of target.
 * Past that, each new one replaces the oldest. */
enum { MYR_MAX_PIPELINES = 3 * 4 * 2 * 2 };

enum { MYR_WGPU_ERROR_BYTES = 512 };

typedef struct myr_wgpu_program {
    myr_wgpu_wait wait;
    myr_resource *resource; /* retained while waiting, as is this struct */
    WGPUShaderModule module;
    WGPURenderPipeline pipelines[MYR_MAX_PIPELINES];
    myr_pipeline_key keys[MYR_MAX_PIPELINES];
    uint32_t pipelines_made;
    char refusal[MYR_WGPU_ERROR_BYTES]; /* why a pipeline could not be made */
} myr_wgpu_program;

enum { MYR_TARGET_COLOR, MYR_TARGET_DEPTH, MYR_TARGET_SAMPLES, MYR_TARGET_TEXTURES };

typedef struct myr_wgpu_target {
    WGPUTexture textures[MYR_TARGET_TEXTURES]; /* no samples without antialiasing */
    WGPUTextureView views[MYR_TARGET_TEXTURES];
} myr_wgpu_target;

static inline myr_wgpu *myr_wgpu_of(const myr_resource *resource) {
    return (myr_wgpu *)resource->gpu;
}

static inline WGPUBuffer myr_wgpu_buffer_of(const myr_resource *resource) {
    return ((const myr_wgpu_buffer *)resource->object)->buffer;
}

static inline uint32_t myr_wgpu_samples(const myr_wgpu *wgpu, myr_resource_kind target) {
    return wgpu->gpu.antialias && target == MYR_RESOURCE_FRAME ? 4 : 1;
}

static inline WGPUImageCopyTexture myr_wgpu_color_of(const myr_resource *target) {
    return (WGPUImageCopyTexture){.texture = ((const myr_wgpu_target *)target->object)->textures[MYR_TARGET_COLOR],
                                  .aspect = WGPUTextureAspect_All};
}

/* wgpu.c */
WGPUCommandEncoder myr_wgpu_encoder(myr_wgpu *wgpu);
void myr_wgpu_submit(myr_wgpu *wgpu);
WGPUBindGroup myr_wgpu_create_group(const myr_wgpu *wgpu, WGPUBindGroupLayout layout, WGPUBindGroupEntry *entries,
                                    uint32_t count);
/* The callback is told later whether there was memory for all that was created between these two. */
void myr_wgpu_watch_memory(myr_wgpu *wgpu);
void myr_wgpu_report_memory(myr_wgpu *wgpu, WGPUErrorCallback callback, void *user);

/* waits.c */
void myr_wgpu_expect(myr_wgpu *wgpu, myr_wgpu_wait *wait);
/* Ends each wait that has all its answers and no other before it. */
void myr_wgpu_answer(myr_wgpu_wait *wait);

/* buffers.c */
void myr_wgpu_create_buffer(const myr_wgpu *wgpu, const myr_resource *resource, myr_wgpu_buffer *buffer);
void myr_wgpu_destroy_buffer(myr_wgpu_buffer *buffer);
void myr_wgpu_create_texture(const myr_wgpu *wgpu, const myr_image *image, myr_wgpu_texture *texture);
void myr_wgpu_destroy_texture(myr_wgpu_texture *texture);
void myr_wgpu_write(myr_resource *buffer, size_t offset, const void *data, size_t bytes);
void myr_wgpu_copy(myr_resource *from, size_t from_offset, myr_resource *to, size_t to_offset, size_t bytes);

/* compile_errors.c */

void myr_wgpu_report_compile_error(myr_resource *program, uint32_t line, const char *message);

/* programs.c */
void myr_wgpu_create_program(myr_wgpu *wgpu, myr_resource *resource, const char *source, myr_wgpu_program *program);
void myr_wgpu_destroy_program(myr_wgpu_program *program);
/* Code that compiles may still make no pipeline. One that fails between these two fails the program, later. */
void myr_wgpu_watch_pipelines(const myr_resource *program);
void myr_wgpu_report_pipelines(const myr_resource *program);
/* Fails the program over a pipeline that could not be made, once its compiler has answered. */
void myr_wgpu_refuse_program(const myr_resource *program, const char *message);

/* pipelines.c */
void myr_wgpu_create_layouts(myr_wgpu *wgpu);
WGPURenderPipeline myr_wgpu_pipeline(const myr_pass *pass, const myr_draw *draw);
void myr_wgpu_compile(const myr_pass *pass, myr_done_callback callback, void *user);

/* passes.c */
void myr_wgpu_create_target(const myr_wgpu *wgpu, const myr_resource *resource, myr_wgpu_target *target);
void myr_wgpu_destroy_target(myr_wgpu_target *target);
void myr_wgpu_draw(const myr_pass *pass);

/* readback.c */

/* `contents` is NULL on failure, and otherwise lasts for the call. */
typedef void (*myr_wgpu_reading_callback)(void *user, myr_status status, const void *contents);

typedef struct myr_wgpu_reading {
    myr_wgpu_wait wait;
    WGPUBuffer buffer;
    size_t bytes;
    myr_wgpu_reading_callback callback;
    void *user;
    bool mapped, refused; /* the latter for lack of GPU memory */
} myr_wgpu_reading;

/* Between these two, the caller encodes copies into the reading's buffer. NULL when memory is exhausted. */
myr_wgpu_reading *myr_wgpu_begin_reading(myr_wgpu *wgpu, size_t bytes, myr_wgpu_reading_callback callback, void *user);
void myr_wgpu_finish_reading(myr_wgpu *wgpu, myr_wgpu_reading *reading);
void myr_wgpu_copy_to_reading(const myr_resource *from, size_t from_offset, myr_wgpu_reading *to, size_t to_offset,
                              size_t bytes);
/* Frees the buffer now. The callback still comes, with a failure. */
void myr_wgpu_cancel_reading(myr_wgpu_reading *reading);
void myr_wgpu_read(myr_resource *target, myr_readout_callback callback, void *user);
