/* A renderer's life, through GPUs that go away or run out of memory. All that it keeps on the GPU is a cache, so the
 * cure for both is to drop it: the next frame uploads what it needs. */
#pragma once

#include "gpu/diffed_buffer.h"
#include "render/frame.h"
#include "render/program.h"

/* Reference-counted, so that GPU instances can outlast it. */
struct myr_renderer {
    myr_gpu *gpu;              /* NULL while lost, and once destroyed */
    const char *shader;        /* in the GPU's language, with $DEFINES, $CONSTANTS, $VERTEX and $FRAGMENT */
    uint32_t gpus_lost;        /* so far */
    uint32_t last_dropped;     /* the GPU's resources up to this serial have been dropped */
    myr_list indirect_sources; /* of instances that the GPU keeps */
    myr_list caches;           /* of meshes, geometries and materials */
    myr_list programs;         /* for materials with no snippet */
    myr_resource *target;      /* NULL for a guest */
    myr_resource *pick_target, *copy_target, *white;
    myr_diffed_buffer uniforms, replay_uniforms;
    myr_frame frame;
    bool has_picture; /* a frame has been drawn since the target was made */
    bool auto_clear;
    bool stores; /* it has drawn over a frame before, so it keeps the depth and the samples of each */
    float clear[4], linear_clear[4]; /* premultiplied; the first is sRGB */
    myr_lights lights;
    char shader_error[MYR_MAX_SHADER_ERROR];
    myr_error_callback on_error;
    void *on_error_user;
};

/* Takes over `gpu`, also on failure. */
myr_status myr_renderer_create(myr_gpu *gpu, const char *shader, myr_renderer **renderer);

static inline myr_status myr_renderer_check_gpu(const myr_renderer *renderer) {
    return renderer->gpu ? MYR_OK : myr_gpu_lost();
}

/* Makes `*target`, which may be NULL, one of that kind and size. On failure it stays as it was. */
myr_status myr_renderer_fit_target(myr_renderer *renderer, myr_resource_kind kind, uint32_t width, uint32_t height,
                                   myr_resource **target);

/* Keeps the message for myr_renderer_shader_error(). */
myr_status myr_refuse_shader(myr_renderer *renderer, const char *message);

/* Frees all on the GPU that the next frame can bring back. */
void myr_renderer_drop_resources(myr_renderer *renderer);
/* Ends work that may have created resources, and returns its final status. If the GPU ran out of memory, all is
 * dropped, so that the next try has the most room. */
myr_status myr_renderer_check_memory(myr_renderer *renderer, myr_status status);
