#include "render/pick_table.h"

myr_status myr_pick_table_add(myr_pick_table **table, uint32_t frame, const myr_gpu_mesh *gpu_mesh,
                              const myr_gpu_block *gpu_block, uint32_t item) {
    const myr_block *block = gpu_block->feed.block;
    if (!*table) *table = myr_alloc_zeroed(1, sizeof **table);
    myr_pick_table *picks = *table;
    if (!picks) return MYR_ERROR_OUT_OF_MEMORY;
    MYR_TRY(MYR_RESERVE(picks->ranges, picks->ranges.count + gpu_block->spans.count));
    for (uint32_t first = 0; first < block->count; first += gpu_mesh->allocator.span_rows) {
        const myr_span *span = &gpu_block->spans.items[first / gpu_mesh->allocator.span_rows];
        if (span->buffers->frame != frame) {
            span->buffers->frame = frame;
            span->buffers->first_pick_id = picks->ids_used + 1;
            picks->ids_used += span->buffers->rows;
        }
        picks->ranges.items[picks->ranges.count++] = (myr_pick_range){
            .first_id = span->buffers->first_pick_id + span->base,
            .first_row = first,
            .count = MYR_MIN(block->count - first, span->rows),
            .item = item,
            .removals = block->removals,
            .pool = myr_retain(gpu_mesh->pool_ref),
            .block = myr_retain(gpu_block->block_ref),
            .handles = gpu_block->handles_known ? myr_retain(gpu_block->handles) : NULL,
        };
    }
    return MYR_OK;
}

void myr_pick_table_release(myr_pick_table *table) {
    if (table && !myr_is_shared(table)) {
        for (uint32_t i = 0; i < table->ranges.count; i++) {
            myr_release(table->ranges.items[i].pool);
            myr_release(table->ranges.items[i].block);
            myr_release(table->ranges.items[i].handles);
        }
        MYR_FREE_ARRAY(table->ranges);
    }
    myr_release(table);
}

/* Gives 0 for an instance that has gone since the frame. */
static myr_status handle_in(const myr_pick_range *range, uint32_t row, myr_handle *handle) {
    myr_pool *pool = range->pool->object;
    const myr_block *block = range->block->object;
    if (!pool) return MYR_OK;
    if (range->handles && range->handles[row]) {
        if (myr_pool_has(pool, range->handles[row])) *handle = range->handles[row];
        return MYR_OK;
    }
    /* A row that had no handle yet is known by its index, which holds as long as nothing is removed. */
    if (!block || block->removals != range->removals) return MYR_OK;
    return myr_pool_handle_at(pool, row, handle);
}

myr_status myr_pick_table_resolve(const myr_pick_table *table, uint32_t id, uint32_t *item, myr_handle *handle) {
    for (uint32_t i = 0; i < table->ranges.count; i++) {
        const myr_pick_range *range = &table->ranges.items[i];
        if (id - range->first_id >= range->count) continue;
        *item = range->item;
        return handle_in(range, range->first_row + id - range->first_id, handle);
    }
    return MYR_OK;
}
