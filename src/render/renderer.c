#include "render/renderer.h"

void myr_renderer_drop_resources(myr_renderer *renderer) {
    myr_frame_reset(&renderer->frame);
    myr_caches_destroy_of_owner(&renderer->caches);
    myr_programs_destroy(&renderer->programs);
    myr_diffed_buffer_destroy(&renderer->uniforms);
    myr_diffed_buffer_destroy(&renderer->replay_uniforms);
    myr_resource_destroy(&renderer->pick_target);
    myr_resource_destroy(&renderer->copy_target);
    myr_resource_destroy(&renderer->white);
    renderer->last_dropped = renderer->gpu->serials;
}

myr_status myr_renderer_check_memory(myr_renderer *renderer, myr_status status) {
    myr_gpu *gpu = renderer->gpu;
    if (gpu->check_memory && gpu->check_memory(gpu) != MYR_OK) status = MYR_ERROR_GPU_MEMORY;
    if (status == MYR_ERROR_GPU_MEMORY) myr_renderer_drop_resources(renderer);
    return status;
}

static void on_shader_failed(void *user, const char *message) {
    const myr_renderer *renderer = user;
    if (renderer->on_error) renderer->on_error(renderer->on_error_user, MYR_ERROR_SHADER, message);
}

/* A resource that has been replaced matters too: its successor was filled from it. */
static void on_memory_refused(void *user, myr_resource *resource) {
    myr_renderer *renderer = user;
    if (resource == renderer->target) {
        myr_resource_destroy(&renderer->target);
    } else if (resource->serial <= renderer->last_dropped) {
        return;
    }
    myr_renderer_drop_resources(renderer);
    myr_status status = myr_fail(MYR_ERROR_GPU_MEMORY, "bytes needed", (double)resource->bytes);
    if (renderer->on_error) renderer->on_error(renderer->on_error_user, status, NULL);
}

static void attach_gpu(myr_renderer *renderer, myr_gpu *gpu, const char *shader) {
    renderer->gpu = gpu;
    renderer->shader = shader;
    renderer->last_dropped = gpu->serials;
    gpu->listener = (myr_gpu_listener){on_shader_failed, on_memory_refused, renderer};
}

/* Returns the GPU, emptied, or NULL if there was none. */
static myr_gpu *detach_gpu(myr_renderer *renderer) {
    myr_gpu *gpu = renderer->gpu;
    if (!gpu) return NULL;
    myr_caches_destroy_of_owner(&renderer->indirect_sources);
    myr_renderer_drop_resources(renderer);
    myr_resource_destroy(&renderer->target);
    gpu->listener = (myr_gpu_listener){0};
    renderer->gpu = NULL;
    renderer->gpus_lost++;
    return gpu;
}

myr_status myr_renderer_create(myr_gpu *gpu, const char *shader, myr_renderer **renderer) {
    myr_renderer *created = myr_alloc(1, sizeof *created);
    if (!created) {
        gpu->backend->shut_down(gpu);
        return MYR_ERROR_OUT_OF_MEMORY;
    }
    *created = (myr_renderer){
        .auto_clear = !gpu->is_guest,
        .clear = {0, 0, 0, 1},
        .linear_clear = {0, 0, 0, 1},
        .lights = {.ambient = {0.3F, 0.3F, 0.3F}, .directional = {0.7F, 0.7F, 0.7F}, .direction = {1, 3, 2}},
    };
    attach_gpu(created, gpu, shader);
    *renderer = created;
    return MYR_OK;
}

void myr_renderer_destroy(myr_renderer *renderer) {
    if (!renderer) return;
    myr_renderer_lose(renderer);
    myr_frame_destroy(&renderer->frame);
    myr_release(renderer);
}

void myr_renderer_lose(myr_renderer *renderer) {
    myr_retain(renderer); /* a callback may destroy it */
    /* First, since a pick finds its instance through what is about to be dropped. */
    if (renderer->gpu && renderer->gpu->backend->finish_reads) renderer->gpu->backend->finish_reads(renderer->gpu);
    myr_gpu *gpu = detach_gpu(renderer);
    if (gpu) gpu->backend->shut_down(gpu);
    myr_release(renderer);
}

void myr_renderer_restore(myr_renderer *renderer, myr_renderer *fresh) {
    myr_renderer_lose(renderer);
    myr_gpu *gpu = detach_gpu(fresh);
    if (gpu) attach_gpu(renderer, gpu, fresh->shader);
    myr_renderer_destroy(fresh);
}

void myr_renderer_on_error(myr_renderer *renderer, myr_error_callback callback, void *user) {
    renderer->on_error = callback;
    renderer->on_error_user = user;
}

myr_status myr_renderer_fit_target(myr_renderer *renderer, myr_resource_kind kind, uint32_t width, uint32_t height,
                                   myr_resource **target) {
    if (*target && (*target)->width == width && (*target)->height == height) return MYR_OK;
    /* Colour and depth for each sample, and with four of those, the colour they resolve to. */
    double bytes = (double)width * height * (kind == MYR_RESOURCE_FRAME && renderer->gpu->antialias ? 36 : 8);
    myr_resource shape = {.kind = kind, .bytes = (size_t)MYR_MIN(bytes, UINT32_MAX), .width = width, .height = height};
    myr_resource *created;
    MYR_TRY(myr_resource_create(renderer->gpu, shape, NULL, &created));
    myr_resource_destroy(target);
    *target = created;
    return MYR_OK;
}

myr_status myr_refuse_shader(myr_renderer *renderer, const char *message) {
    memcpy(renderer->shader_error, message, strlen(message) + 1);
    return myr_fail(MYR_ERROR_SHADER, "shader", 0);
}

const char *myr_renderer_shader_error(const myr_renderer *renderer) {
    return renderer->shader_error;
}

myr_render_info myr_renderer_info(const myr_renderer *renderer) {
    return renderer->gpu ? renderer->gpu->info : (myr_render_info){0};
}
