/* One block's instances on one GPU, kept up to date from the change feed.
 *
 * A block has buffers of its own, or several sets if it is too large for one, so growing copies that block alone.
 * Chunks that must be drawn interleaved, because they are blended and sorted, share a single set instead. */
#pragma once

#include "base/weak_ref.h"
#include "pool/feed.h"
#include "render/instance_buffers.h"

/* Where some of a block's rows are. Span i holds those from i * span_rows on. */
typedef struct myr_span {
    myr_instance_buffers *buffers;
    uint32_t base, rows;
} myr_span;

/* Where the blocks of one mesh get their spans. */
typedef struct myr_span_allocator {
    myr_gpu *gpu;
    const myr_layout *layout;
    uint32_t span_rows;           /* the most that one set of buffers can hold */
    uint32_t chunk_rows;          /* the most that a chunk can have; 0 in a pool without chunks */
    uint32_t epoch;               /* moves whenever rows change buffers */
    myr_instance_buffers *shared; /* NULL while each block has its own */
    uint32_t shared_used;
} myr_span_allocator;

typedef struct myr_gpu_block {
    myr_feed feed;
    MYR_ARRAY(myr_span) spans;
    uint32_t known;          /* rows that the GPU has, but for marked changes */
    uint32_t frame;          /* the last that drew it */
    bool has_mirrored;       /* never false while one of the known rows is mirrored */
    myr_weak_ref *block_ref; /* for picks, which may outlast it */
    /* The handle of each row when it was last drawn. Reference-counted, and copied if a pick is still reading it. */
    myr_handle *handles;
    uint32_t handle_capacity, handles_known;
} myr_gpu_block;

/* The rows that a block gets. A chunk near its limit gets them all, so that filling it up copies nothing. */
static inline uint32_t myr_gpu_capacity(const myr_span_allocator *allocator, const myr_block *block) {
    uint32_t capacity = block->storage.capacity, full = allocator->chunk_rows;
    return capacity >= full - full / 4 ? MYR_MAX(capacity, full) : capacity;
}

myr_status myr_gpu_block_create(myr_span_allocator *allocator, myr_list *owner, myr_block *block,
                                myr_gpu_block **gpu_block);
/* Whether the span can stay where it is, with that many rows. */
bool myr_span_fits(const myr_span_allocator *allocator, const myr_span *span, uint32_t rows);
/* Fits the spans to the block's capacity and columns, carrying the known rows over on the GPU. */
myr_status myr_gpu_block_fit(myr_span_allocator *allocator, myr_gpu_block *gpu_block);
/* Uploads what the GPU lacks. With `has_handles`, also copies the rows' handles, for picks. */
myr_status myr_gpu_block_upload(const myr_span_allocator *allocator, myr_gpu_block *gpu_block, bool has_handles);
