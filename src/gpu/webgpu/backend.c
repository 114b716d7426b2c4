/* The WebGPU backend's life, and that of its objects. */
#include "gpu/backends.h"
#include "gpu/webgpu/wgpu.h"

static void on_allocated(WGPUErrorType type, const char *message, void *user) {
    (void)message;
    myr_resource *resource = user;
    if (type == WGPUErrorType_OutOfMemory) myr_resource_refused(resource);
    myr_release(resource->creator);
    myr_release(resource);
}

static size_t object_size(myr_resource_kind kind) {
    if (kind < MYR_RESOURCE_TEXTURE) return sizeof(myr_wgpu_buffer);
    if (kind == MYR_RESOURCE_TEXTURE) return sizeof(myr_wgpu_texture);
    return kind == MYR_RESOURCE_PROGRAM ? sizeof(myr_wgpu_program) : sizeof(myr_wgpu_target);
}

static myr_status create(myr_gpu *gpu, myr_resource *resource, const void *content) {
    myr_wgpu *wgpu = (myr_wgpu *)gpu;
    resource->object = myr_alloc_zeroed(1, object_size(resource->kind));
    if (!resource->object) return MYR_ERROR_OUT_OF_MEMORY;
    bool watches = resource->bytes && !wgpu->watching_memory;
    if (watches) myr_wgpu_watch_memory(wgpu);
    if (resource->kind < MYR_RESOURCE_TEXTURE) {
        myr_wgpu_create_buffer(wgpu, resource, resource->object);
    } else if (resource->kind == MYR_RESOURCE_TEXTURE) {
        myr_wgpu_create_texture(wgpu, content, resource->object);
    } else if (resource->kind == MYR_RESOURCE_PROGRAM) {
        myr_wgpu_create_program(wgpu, resource, content, resource->object);
    } else {
        myr_wgpu_create_target(wgpu, resource, resource->object);
    }
    if (watches) {
        myr_retain(resource->creator);
        myr_wgpu_report_memory(wgpu, on_allocated, myr_retain(resource));
    }
    return MYR_OK;
}

static void destroy(myr_resource *resource) {
    /* Submitted work may go on using what is destroyed; work submitted later may not. */
    myr_wgpu_submit(myr_wgpu_of(resource));
    if (resource->kind < MYR_RESOURCE_TEXTURE) {
        myr_wgpu_destroy_buffer(resource->object);
    } else if (resource->kind == MYR_RESOURCE_TEXTURE) {
        myr_wgpu_destroy_texture(resource->object);
    } else if (resource->kind == MYR_RESOURCE_PROGRAM) {
        myr_wgpu_destroy_program(resource->object);
    } else {
        myr_wgpu_destroy_target(resource->object);
    }
    myr_release(resource->object);
}

static void shut_down(myr_gpu *gpu) {
    myr_wgpu *wgpu = (myr_wgpu *)gpu;
    myr_wgpu_submit(wgpu);
    wgpuPipelineLayoutRelease(wgpu->pipeline_layout);
    for (int i = 0; i < MYR_GROUP_COUNT; i++) wgpuBindGroupLayoutRelease(wgpu->group_layouts[i]);
    /* The surface stays configured, since a newer renderer may have taken over the canvas. */
    if (wgpu->surface) wgpuSurfaceRelease(wgpu->surface);
    wgpuQueueRelease(wgpu->queue);
    wgpuDeviceRelease(wgpu->device);
    myr_release(wgpu);
}

static const myr_backend backend = {
    .language = MYR_LANGUAGE_WGSL,
    .create = create,
    .destroy = destroy,
    .write = myr_wgpu_write,
    .copy = myr_wgpu_copy,
    .draw = myr_wgpu_draw,
    .read = myr_wgpu_read,
    .shut_down = shut_down,
    .compile = myr_wgpu_compile,
};

static void use_surface(myr_wgpu *wgpu, WGPUSurface surface) {
    wgpu->surface = surface;
    wgpu->format = wgpuSurfaceGetPreferredFormat(surface, NULL);
    wgpuSurfaceReference(surface);
    wgpuSurfaceConfigure(surface, &(WGPUSurfaceConfiguration){
                                      .device = wgpu->device,
                                      .format = wgpu->format,
                                      .usage = WGPUTextureUsage_CopyDst | WGPUTextureUsage_RenderAttachment,
                                      .alphaMode = WGPUCompositeAlphaMode_Premultiplied,
                                      .presentMode = WGPUPresentMode_Fifo,
                                  });
}

myr_status myr_gpu_create_webgpu(WGPUDevice device, WGPUSurface surface, bool antialias, myr_gpu **gpu) {
    myr_wgpu *wgpu = myr_alloc(1, sizeof *wgpu);
    if (!wgpu) return MYR_ERROR_OUT_OF_MEMORY;
    WGPUSupportedLimits supported = {0};
    wgpuDeviceGetLimits(device, &supported);
    size_t buffer_bytes = MYR_MIN(supported.limits.maxBufferSize, INT32_MAX);
    size_t binding_bytes = MYR_MIN(supported.limits.maxStorageBufferBindingSize, buffer_bytes) / 16 * 16;
    *wgpu = (myr_wgpu){
        .gpu = {.backend = &backend,
                .is_guest = !surface,
                .antialias = antialias,
                .max_texture_size = supported.limits.maxTextureDimension2D,
                .max_matrix_bytes = binding_bytes,
                .max_word_bytes = binding_bytes,
                .max_buffer_bytes = buffer_bytes},
        .device = device,
        .queue = wgpuDeviceGetQueue(device),
        .format = WGPUTextureFormat_RGBA8Unorm,
    };
    wgpuDeviceReference(device);
    if (surface) use_surface(wgpu, surface);
    myr_wgpu_create_layouts(wgpu);
    *gpu = &wgpu->gpu;
    return MYR_OK;
}
