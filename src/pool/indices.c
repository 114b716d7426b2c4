#include "pool/indices.h"

#include "pool/growth.h"
#include "pool/instances.h"

static myr_status check_index(const myr_pool *pool, uint32_t index) {
    MYR_TRY(myr_pool_check_indexed(pool));
    return myr_is_handle(index) ? myr_fail(MYR_ERROR_HANDLE_FOR_INDEX, "index", index) : MYR_OK;
}

/* Makes the rows below `end` exist. */
static myr_status ensure_rows(myr_pool *pool, uint32_t end, myr_columns columns) {
    MYR_TRY(myr_pool_make_room(pool, pool->ungrouped, columns, end > pool->capacity ? end - pool->live : 0));
    myr_block_initialize(pool->only_block, &pool->layout, end);
    return MYR_OK;
}

static void retire_handles(myr_pool *pool, uint32_t first, uint32_t end) {
    myr_block *block = pool->only_block;
    for (uint32_t row = first; row < end && myr_handles_any_in_use(&pool->handles); row++) {
        myr_handle handle = myr_block_handles(block)[row];
        if (!handle || myr_block_is_hole(block, row)) continue;
        myr_handles_retire(&pool->handles, handle);
        myr_block_set_handle(block, row, 0);
    }
}

uint32_t myr_pool_count(const myr_pool *pool) {
    return pool->only_block ? pool->only_block->count : pool->live;
}

myr_status myr_pool_set_count(myr_pool *pool, uint32_t count) {
    MYR_TRY(myr_pool_check_indexed(pool));
    if (count > pool->max_capacity) return myr_fail(MYR_ERROR_MAX_CAPACITY, "count", count);
    myr_block *block = pool->only_block;
    if (count == block->count) return MYR_OK;
    if (count > block->count) {
        MYR_TRY(ensure_rows(pool, count, 0));
        block->count = count;
    } else {
        retire_handles(pool, count, block->count);
        myr_block_truncate(block, &pool->layout, count);
    }
    pool->live = pool->ungrouped->live = myr_block_live(block);
    pool->version++;
    return MYR_OK;
}

myr_status myr_pool_index_of(const myr_pool *pool, myr_handle handle, uint32_t *index) {
    MYR_TRY(myr_pool_check_indexed(pool));
    const myr_entry *entry = myr_handles_find(&pool->handles, handle);
    if (!entry) return myr_handles_refuse(handle, MYR_NONE);
    *index = myr_entry_row(entry);
    return MYR_OK;
}

myr_status myr_pool_handle_at(myr_pool *pool, uint32_t index, myr_handle *handle) {
    MYR_TRY(check_index(pool, index));
    bool live = myr_block_is_live(pool->only_block, index);
    if (live) MYR_TRY(myr_pool_ensure_handles(pool, pool->only_block, &index, 1));
    *handle = live ? index : 0;
    return MYR_OK;
}

myr_status myr_pool_get_at(const myr_pool *pool, uint32_t index, uint32_t column, float *value) {
    MYR_TRY(check_index(pool, index));
    MYR_TRY(myr_layout_check_column(&pool->layout, column));
    if (index >= pool->capacity) return myr_fail(MYR_ERROR_NO_SUCH_ROW, "index", index);
    myr_pool_read(pool, pool->only_block, index, column, value);
    if (column == MYR_COLUMN_MATRIX && myr_block_is_hole(pool->only_block, index))
        myr_copy_row(value, MYR_ZERO_SCALE, MYR_MATRIX_FLOATS);
    return MYR_OK;
}

static myr_status prepare_write_at(myr_pool *pool, uint32_t index, uint32_t column, const float *value) {
    MYR_TRY(check_index(pool, index));
    if (index >= pool->max_capacity) return myr_fail(MYR_ERROR_MAX_CAPACITY, "index", index);
    if (myr_block_is_hole(pool->only_block, index)) return myr_fail(MYR_ERROR_HOLE, "index", index);
    if (column != MYR_COLUMN_MATRIX) MYR_TRY(myr_pool_check_write(pool, column, value));
    bool ready = index < pool->only_block->initialized && myr_layout_uses(&pool->layout, column);
    if (!ready) MYR_TRY(ensure_rows(pool, index + 1, MYR_COLUMN_BIT(column)));
    pool->only_block->written = MYR_MAX(pool->only_block->written, index + 1);
    return MYR_OK;
}

myr_status myr_pool_set_at(myr_pool *pool, uint32_t index, uint32_t column, const float *value) {
    bool plain =
        column == MYR_COLUMN_MATRIX && pool->only_block && !pool->models && myr_block_is_live(pool->only_block, index);
    if (!plain) MYR_TRY(prepare_write_at(pool, index, column, value));
    myr_block_write(pool->only_block, &pool->layout, column, index, value);
    pool->version++;
    return MYR_OK;
}

myr_status myr_pool_column(myr_pool *pool, uint32_t column, float **rows) {
    MYR_TRY(myr_pool_check_indexed(pool));
    MYR_TRY(myr_layout_check_column(&pool->layout, column));
    MYR_TRY(ensure_rows(pool, pool->capacity, MYR_COLUMN_BIT(column)));
    myr_block_wipe_holes(pool->only_block);
    pool->only_block->exposed = true;
    *rows = pool->only_block->storage.columns[column];
    return MYR_OK;
}

myr_status myr_pool_touch(myr_pool *pool, uint32_t column, uint32_t first, uint32_t count) {
    MYR_TRY(myr_pool_check_indexed(pool));
    MYR_TRY(myr_layout_check_column(&pool->layout, column));
    myr_block *block = pool->only_block;
    if (!myr_layout_uses(&pool->layout, column) || first >= block->initialized) return MYR_OK;
    uint32_t end = first + MYR_MIN(count, block->initialized - first);
    myr_block_mark_range(block, column, first, end);
    block->written = MYR_MAX(block->written, end);
    /* A loop over all rows writes the holes too, which must stay unseen. */
    if (column == MYR_COLUMN_MATRIX) {
        MYR_EACH_ROW(row, &block->storage.holes, first, end) myr_block_wipe(block, row);
    }
    pool->version++;
    return MYR_OK;
}

myr_status myr_pool_renew_column(myr_pool *pool, uint32_t column) {
    float **values = &pool->only_block->storage.columns[column];
    float *renewed = myr_duplicate(*values, pool->capacity, pool->layout.widths[column] * sizeof(float));
    if (!renewed) return MYR_ERROR_OUT_OF_MEMORY;
    myr_release(*values);
    *values = renewed;
    pool->version++;
    return MYR_OK;
}
