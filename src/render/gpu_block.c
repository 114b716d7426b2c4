#include "render/gpu_block.h"

#include "kernels/check.h"
#include "pool/ranges.h"
#include "render/upload_ranges.h"

static void release(myr_cache *cache) {
    myr_gpu_block *gpu_block = (myr_gpu_block *)cache;
    while (gpu_block->spans.count)
        myr_instance_buffers_release(gpu_block->spans.items[--gpu_block->spans.count].buffers);
    MYR_FREE_ARRAY(gpu_block->spans);
    myr_weak_ref_destroy(gpu_block->block_ref);
    myr_release(gpu_block->handles);
    myr_feed_release(cache);
}

bool myr_span_fits(const myr_span_allocator *allocator, const myr_span *span, uint32_t rows) {
    if (!span->buffers || span->rows != rows || span->buffers->columns != myr_drawn_columns(allocator->layout))
        return false;
    return allocator->shared ? span->buffers == allocator->shared
                             : span->buffers->rows == rows && !myr_is_shared(span->buffers);
}

/* Gives the span new storage, in `shared` or else its own, and carries its first `known` rows over on the GPU. */
static myr_status move_span(myr_span_allocator *allocator, myr_span *span, myr_instance_buffers *shared, uint32_t rows,
                            uint32_t known) {
    const myr_layout *layout = allocator->layout;
    myr_span moved = {myr_retain(shared), shared ? allocator->shared_used : 0, rows};
    if (moved.buffers) {
        allocator->shared_used += rows;
    } else {
        MYR_TRY(myr_instance_buffers_create(allocator->gpu, layout, rows, &moved.buffers));
    }
    if (span->buffers)
        myr_instance_buffers_copy(span->buffers, span->base, moved.buffers, moved.base, MYR_MIN(known, span->rows),
                                  layout);
    myr_instance_buffers_release(span->buffers);
    *span = moved;
    allocator->epoch++;
    return MYR_OK;
}

myr_status myr_gpu_block_fit(myr_span_allocator *allocator, myr_gpu_block *gpu_block) {
    const myr_block *block = gpu_block->feed.block;
    uint32_t capacity = myr_gpu_capacity(allocator, block), limit = allocator->span_rows,
             count = (capacity + limit - 1) / limit;
    gpu_block->known = MYR_MIN(gpu_block->known, block->storage.capacity);
    MYR_TRY(MYR_RESERVE(gpu_block->spans, count));
    while (gpu_block->spans.count > count)
        myr_instance_buffers_release(gpu_block->spans.items[--gpu_block->spans.count].buffers);
    while (gpu_block->spans.count < count) gpu_block->spans.items[gpu_block->spans.count++] = (myr_span){0};
    for (uint32_t i = 0, first = 0; i < count; i++, first += limit) {
        uint32_t rows = MYR_MIN(capacity - first, limit), known = gpu_block->known - MYR_MIN(gpu_block->known, first);
        myr_span *span = &gpu_block->spans.items[i];
        if (myr_span_fits(allocator, span, rows)) continue;
        known = MYR_MIN(known, rows);
        /* Neither WebGL2 nor WebGPU copies within one object, so the rows go by way of another. */
        if (span->buffers && span->buffers == allocator->shared) MYR_TRY(move_span(allocator, span, NULL, rows, known));
        MYR_TRY(move_span(allocator, span, allocator->shared, rows, known));
    }
    return MYR_OK;
}

myr_status myr_gpu_block_create(myr_span_allocator *allocator, myr_list *owner, myr_block *block,
                                myr_gpu_block **result) {
    myr_columns followed = allocator->layout->uploaded | MYR_COLUMN_BIT(MYR_COLUMN_HANDLE);
    myr_gpu_block *gpu_block = myr_feed_create(sizeof *gpu_block, block, owner, followed, release);
    if (!gpu_block) return MYR_ERROR_OUT_OF_MEMORY;
    gpu_block->feed.kept_on_restart = true; /* picks replay its buffers until the next frame */
    gpu_block->block_ref = myr_weak_ref_create(block);
    myr_status status = gpu_block->block_ref ? myr_gpu_block_fit(allocator, gpu_block) : MYR_ERROR_OUT_OF_MEMORY;
    if (status == MYR_OK) {
        *result = gpu_block;
    } else {
        myr_cache_destroy(&gpu_block->feed.cache);
    }
    return status;
}

static void upload_range(const myr_span_allocator *allocator, myr_gpu_block *gpu_block, uint32_t column,
                         myr_range range) {
    const myr_layout *layout = allocator->layout;
    const myr_block *block = gpu_block->feed.block;
    if (column == MYR_COLUMN_MATRIX) {
        if (range.first == 0 && range.end >= gpu_block->known) gpu_block->has_mirrored = false;
        if (!gpu_block->has_mirrored)
            gpu_block->has_mirrored = myr_any_mirrored(myr_block_matrix(block, range.first), range.end - range.first);
    }
    for (uint32_t row = range.first, count; row < range.end; row += count) {
        const myr_span *span = &gpu_block->spans.items[row / allocator->span_rows];
        uint32_t within = row % allocator->span_rows;
        count = MYR_MIN(range.end - row, span->rows - within);
        myr_instance_buffers_write(span->buffers, layout, column, span->base + within, count,
                                   myr_block_row(block, layout, column, row));
    }
}

static void upload_column(const myr_span_allocator *allocator, myr_gpu_block *gpu_block, uint32_t column) {
    myr_bitset *changed = &gpu_block->feed.changed[column];
    uint32_t end = gpu_block->feed.block->count;
    if (myr_bitset_next(changed, 0) >= end) return;
    uint32_t gap = myr_upload_gap(changed, end);
    for (myr_range range = {0}; (range = myr_next_upload(changed, range.end, end, gap)).first < end;)
        upload_range(allocator, gpu_block, column, range);
    myr_bitset_remove_range(changed, 0, end);
}

static myr_status remember_handles(myr_gpu_block *gpu_block, const myr_block *block) {
    myr_range ranges[MYR_MAX_RANGES];
    myr_bitset *changed = &gpu_block->feed.changed[MYR_COLUMN_HANDLE];
    uint32_t capacity = block->storage.capacity;
    gpu_block->handles_known = MYR_MIN(gpu_block->handles_known, block->count);
    myr_bitset_add_range(changed, gpu_block->handles_known, block->count);
    if (myr_bitset_next(changed, 0) >= block->count) return MYR_OK;
    if (gpu_block->handle_capacity != capacity || myr_is_shared(gpu_block->handles)) {
        myr_handle *handles = myr_alloc(capacity, sizeof *handles);
        if (!handles) return MYR_ERROR_OUT_OF_MEMORY;
        myr_release(gpu_block->handles);
        gpu_block->handles = handles;
        gpu_block->handle_capacity = capacity;
        myr_bitset_add_range(changed, 0, block->count);
    }
    for (uint32_t i = myr_take_ranges(changed, 0, block->count, ranges); i-- > 0;) {
        memcpy(gpu_block->handles + ranges[i].first, myr_block_handles(block) + ranges[i].first,
               (ranges[i].end - ranges[i].first) * sizeof(myr_handle));
    }
    gpu_block->handles_known = block->count;
    return MYR_OK;
}

myr_status myr_gpu_block_upload(const myr_span_allocator *allocator, myr_gpu_block *gpu_block, bool has_handles) {
    const myr_block *block = gpu_block->feed.block;
    MYR_TRY(myr_feed_update(&gpu_block->feed));
    if (has_handles) {
        MYR_TRY(remember_handles(gpu_block, block));
    } else {
        gpu_block->handles_known = 0;
    }
    MYR_EACH_COLUMN(column, myr_drawn_columns(allocator->layout)) {
        upload_column(allocator, gpu_block, column);
    }
    gpu_block->known = MYR_MAX(gpu_block->known, block->count);
    return MYR_OK;
}
