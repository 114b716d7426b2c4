#include "gpu/resources.h"

size_t myr_byte_limit(const myr_gpu *gpu, myr_resource_kind kind) {
    if (kind == MYR_RESOURCE_MATRICES) return gpu->max_matrix_bytes;
    if (kind == MYR_RESOURCE_WORDS) return gpu->max_word_bytes;
    return kind < MYR_RESOURCE_TEXTURE ? gpu->max_buffer_bytes : SIZE_MAX;
}

myr_status myr_resource_init(myr_resource *resource, myr_gpu *gpu, const void *content) {
    uint32_t side = MYR_MAX(resource->width, resource->height);
    if (side > gpu->max_texture_size) return myr_fail(MYR_ERROR_GPU_LIMIT, "size in pixels", side);
    if (resource->bytes > myr_byte_limit(gpu, resource->kind))
        return myr_fail(MYR_ERROR_GPU_LIMIT, "size of a buffer in bytes", (double)resource->bytes);
    resource->serial = ++gpu->serials;
    resource->creator = gpu;
    MYR_TRY(gpu->backend->create(gpu, resource, content));
    resource->gpu = gpu;
    gpu->info.gpu_objects++;
    gpu->info.gpu_bytes += resource->bytes;
    return MYR_OK;
}

myr_status myr_resource_create(myr_gpu *gpu, myr_resource shape, const void *content, myr_resource **resource) {
    myr_resource *created = myr_duplicate(&shape, 1, sizeof shape);
    if (!created) return MYR_ERROR_OUT_OF_MEMORY;
    myr_status status = myr_resource_init(created, gpu, content);
    if (status == MYR_OK) {
        *resource = created;
    } else {
        myr_release(created);
    }
    return status;
}

void myr_resource_destroy(myr_resource **resource) {
    myr_resource *owned = *resource;
    if (!owned) return;
    owned->gpu->backend->destroy(owned);
    owned->gpu->info.gpu_objects--;
    owned->gpu->info.gpu_bytes -= owned->bytes;
    owned->gpu = NULL;
    myr_release(owned);
    *resource = NULL;
}

myr_status myr_buffer_reserve(myr_gpu *gpu, myr_resource_kind kind, size_t bytes, myr_resource **buffer) {
    const size_t largest_texel = 16;
    size_t held = *buffer ? (*buffer)->bytes : 0;
    if (bytes <= held) return MYR_OK;
    size_t grown = MYR_MIN(held + held / 2, myr_byte_limit(gpu, kind)) / largest_texel * largest_texel;
    myr_resource *larger;
    MYR_TRY(myr_buffer_create(gpu, kind, MYR_MAX(bytes, grown), &larger));
    myr_copy_on_gpu(*buffer, 0, larger, 0, held);
    myr_resource_destroy(buffer);
    *buffer = larger;
    return MYR_OK;
}

void myr_upload(myr_resource *buffer, size_t offset, const void *data, size_t bytes) {
    if (!bytes) return;
    buffer->gpu->backend->write(buffer, offset, data, bytes);
    if (buffer->kind != MYR_RESOURCE_UNIFORMS) buffer->gpu->info.bytes_uploaded += bytes;
}

void myr_copy_on_gpu(myr_resource *from, size_t from_offset, myr_resource *to, size_t to_offset, size_t bytes) {
    if (!bytes) return;
    to->gpu->backend->copy(from, from_offset, to, to_offset, bytes);
    to->gpu->info.bytes_copied += bytes;
}
