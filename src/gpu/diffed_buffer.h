/* A buffer with a copy of its contents, so that only what differs is uploaded. */
#pragma once

#include "gpu/resources.h"

/* Zeroed is empty. */
typedef struct myr_diffed_buffer {
    myr_resource *buffer;
    myr_words words;
} myr_diffed_buffer;

myr_status myr_diffed_buffer_update(myr_diffed_buffer *diffed, myr_gpu *gpu, myr_resource_kind kind, const void *words,
                                    uint32_t count);
void myr_diffed_buffer_destroy(myr_diffed_buffer *diffed);
