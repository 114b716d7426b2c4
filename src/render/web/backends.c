/* Renderers on the two backends, each with the shader in its language. */
#include "render/web/backends.h"

#include "render/renderer.h"

static const char glsl[] =
#include "draw.glsl.inc"
    ;

static const char wgsl[] =
#include "draw.wgsl.inc"
    ;

myr_status myr_renderer_create_webgl2(uintptr_t context, bool antialias, myr_renderer **renderer) {
    myr_gpu *gpu;
    MYR_TRY(myr_gpu_create_webgl2(context, antialias, NULL, &gpu));
    return myr_renderer_create(gpu, glsl, renderer);
}

myr_status myr_renderer_create_webgl2_guest(uintptr_t context, const myr_gl_host *host, myr_renderer **renderer) {
    myr_gpu *gpu;
    MYR_TRY(myr_gpu_create_webgl2(context, false, host, &gpu));
    return myr_renderer_create(gpu, glsl, renderer);
}

myr_status myr_renderer_create_webgpu(struct WGPUDeviceImpl *device, struct WGPUSurfaceImpl *surface, bool antialias,
                                      myr_renderer **renderer) {
    myr_gpu *gpu;
    MYR_TRY(myr_gpu_create_webgpu(device, surface, antialias, &gpu));
    return myr_renderer_create(gpu, wgsl, renderer);
}
