/* Creating, filling and destroying GPU objects, and keeping count of them. */
#pragma once

#include "gpu/gpu.h"

/* The largest resource of that kind that the GPU allows. */
size_t myr_byte_limit(const myr_gpu *gpu, myr_resource_kind kind);
/* Creates the GPU object of a zeroed struct from myr_alloc, whose kind, bytes and size are set. */
myr_status myr_resource_init(myr_resource *resource, myr_gpu *gpu, const void *content);
myr_status myr_resource_create(myr_gpu *gpu, myr_resource shape, const void *content, myr_resource **resource);
/* Frees the GPU object at once, drops the owner's reference and sets it to NULL, which it may already be. */
void myr_resource_destroy(myr_resource **resource);
/* Makes `*buffer`, which may be NULL, at least that large. Its contents are carried over on the GPU. */
myr_status myr_buffer_reserve(myr_gpu *gpu, myr_resource_kind kind, size_t bytes, myr_resource **buffer);

void myr_upload(myr_resource *buffer, size_t offset, const void *data, size_t bytes);
void myr_copy_on_gpu(myr_resource *from, size_t from_offset, myr_resource *to, size_t to_offset, size_t bytes);

static inline myr_status myr_buffer_create(myr_gpu *gpu, myr_resource_kind kind, size_t bytes, myr_resource **buffer) {
    return myr_resource_create(gpu, (myr_resource){.kind = kind, .bytes = bytes}, NULL, buffer);
}
