#include "pool/instances.h"

#include "kernels/check.h"
#include "kernels/simd.h"
#include "pool/defragment.h"
#include "pool/growth.h"
#include "pool/playback_column.h"

enum { PREFETCHED_HOLES = 32 };

static inline myr_status check_value(const myr_pool *pool, uint32_t column, const float *value) {
    uint32_t width = pool->layout.widths[column];
    if (myr_find_not_finite(value, width) == width) return MYR_OK;
    return myr_check_floats(myr_layout_name(&pool->layout, column), value, width);
}

/* myr_block_write for the commonest column, whose width the compiler then knows. */
static inline void write_matrix(myr_block *block, uint32_t row, const float *matrix) {
    myr_copy_row(myr_block_matrix(block, row), matrix, MYR_MATRIX_FLOATS);
    myr_block_mark(block, MYR_COLUMN_MATRIX, row);
}

myr_status myr_pool_check_write(const myr_pool *pool, uint32_t column, const float *value) {
    MYR_TRY(myr_layout_check_column(&pool->layout, column));
    if (column == MYR_COLUMN_MODEL) return myr_model_table_check(pool->models, "model", MYR_NONE, *value);
    return check_value(pool, column, value);
}

static myr_status add(myr_pool *pool, const float *matrix, const float *color, myr_handle *handle) {
    const myr_layout *layout = &pool->layout;
    if (matrix && !myr_is_finite_matrix(matrix)) MYR_TRY(check_value(pool, MYR_COLUMN_MATRIX, matrix));
    if (color) MYR_TRY(check_value(pool, MYR_COLUMN_COLOR, color));
    myr_columns colors = color ? MYR_COLUMN_BIT(MYR_COLUMN_COLOR) : 0;
    MYR_TRY(myr_pool_prepare_add(pool, pool->ungrouped, colors, 1));

    myr_block *block = myr_group_first_block(pool->ungrouped);
    if (block->hole_count && block->hole_count % PREFETCHED_HOLES == 0)
        myr_block_prefetch_holes(block, PREFETCHED_HOLES);
    uint32_t row = myr_block_claim(block);
    *handle = myr_handles_issue(&pool->handles, block, row);
    myr_block_set_handle(block, row, *handle);
    write_matrix(block, row, matrix ? matrix : myr_layout_initial(layout, MYR_COLUMN_MATRIX));
    if (color) myr_block_write(block, layout, MYR_COLUMN_COLOR, row, color);
    myr_columns written = MYR_COLUMN_BIT(MYR_COLUMN_MATRIX) | MYR_COLUMN_BIT(MYR_COLUMN_HANDLE) | colors;
    MYR_EACH_COLUMN(column, layout->in_use & ~written)
        myr_block_write(block, layout, column, row, myr_layout_initial(layout, column));
    myr_pool_count_added(pool, block, 1);
    return MYR_OK;
}

myr_status myr_pool_add(myr_pool *pool, const float *matrix, const float *color, myr_handle *handle) {
    return pool->models ? myr_refuse_missing_models(1) : add(pool, matrix, color, handle);
}

myr_status myr_pool_add_with_model(myr_pool *pool, myr_model model, const float *matrix, const float *color,
                                   myr_handle *handle) {
    MYR_TRY(myr_model_table_check(pool->models, "model", MYR_NONE, model));
    MYR_TRY(add(pool, matrix, color, handle));
    uint32_t row = myr_entry_row(myr_handles_entry(&pool->handles, *handle));
    pool->only_block->storage.columns[MYR_COLUMN_MODEL][row] = (float)model;
    return MYR_OK;
}

myr_status myr_pool_remove(myr_pool *pool, myr_handle handle) {
    const myr_entry *entry = myr_handles_find(&pool->handles, handle);
    if (!entry) return myr_handles_refuse(handle, MYR_NONE);
    myr_block *block = pool->only_block;
    if (block && !block->hole_count && myr_pool_reaches_threshold(pool, 1, block->count)) {
        uint32_t row = myr_entry_row(entry);
        myr_handles_retire(&pool->handles, handle);
        myr_pool_remove_and_fill(pool, block, row);
        return MYR_OK;
    }
    block = myr_pool_vacate(pool, entry);
    myr_handles_retire(&pool->handles, handle);
    if (pool->only_block && !myr_pool_reaches_threshold(pool, block->hole_count, block->count)) return MYR_OK;
    block->next_to_compact = NULL;
    myr_pool_compact(pool, block);
    return MYR_OK;
}

bool myr_pool_has(const myr_pool *pool, myr_handle handle) {
    return myr_handles_find(&pool->handles, handle);
}

void myr_pool_read(const myr_pool *pool, const myr_block *block, uint32_t row, uint32_t column, float *value) {
    const myr_layout *layout = &pool->layout;
    bool stored = myr_layout_uses(layout, column) && row < block->initialized;
    myr_copy_row(value, stored ? myr_block_row(block, layout, column, row) : myr_layout_initial(layout, column),
                 layout->widths[column]);
}

myr_status myr_pool_get(const myr_pool *pool, myr_handle handle, uint32_t column, float *value) {
    const myr_entry *entry = myr_handles_find(&pool->handles, handle);
    if (!entry) return myr_handles_refuse(handle, MYR_NONE);
    MYR_TRY(myr_layout_check_column(&pool->layout, column));
    myr_pool_read(pool, myr_pool_block_of(pool, entry), myr_entry_row(entry), column, value);
    return MYR_OK;
}

myr_status myr_pool_set(myr_pool *pool, myr_handle handle, uint32_t column, const float *value) {
    const myr_entry *entry = myr_handles_find(&pool->handles, handle);
    if (!entry) return myr_handles_refuse(handle, MYR_NONE);
    myr_block *block = myr_pool_block_of(pool, entry);
    if (column == MYR_COLUMN_MATRIX && myr_is_finite_matrix(value)) {
        write_matrix(block, myr_entry_row(entry), value);
    } else {
        MYR_TRY(myr_pool_check_write(pool, column, value));
        MYR_TRY(myr_pool_use_columns(pool, MYR_COLUMN_BIT(column)));
        if (column == MYR_COLUMN_MODEL) myr_pool_carry_playback(pool, myr_entry_row(entry), *value);
        myr_block_write(block, &pool->layout, column, myr_entry_row(entry), value);
        if (column == MYR_COLUMN_MODEL) myr_block_mark(block, MYR_COLUMN_MATRIX, myr_entry_row(entry));
    }
    myr_pool_note_edit(pool, block);
    return MYR_OK;
}

/* Issuing is the rare path: only rows that the count made live lack a handle. */
static myr_handle ensure_handle(myr_pool *pool, myr_block *block, uint32_t row) {
    if (!myr_block_handles(block)[row]) myr_block_set_handle(block, row, myr_handles_issue(&pool->handles, block, row));
    return myr_block_handles(block)[row];
}

myr_status myr_pool_ensure_handles(myr_pool *pool, myr_block *block, uint32_t *rows, uint32_t count) {
    const myr_handle *handles = myr_block_handles(block);
    uint32_t done = 0, missing = 0;
    for (; done < count && handles[rows[done]]; done++) rows[done] = handles[rows[done]];
    for (uint32_t i = done; i < count; i++) missing += !handles[rows[i]];
    MYR_TRY(myr_handles_reserve(&pool->handles, missing));
    for (uint32_t i = done; i < count; i++) rows[i] = ensure_handle(pool, block, rows[i]);
    return MYR_OK;
}

myr_status myr_pool_handles(myr_pool *pool, myr_handle *handles) {
    MYR_EACH_BLOCK(block, pool) {
        uint32_t count = 0;
        MYR_EACH_LIVE_RUN(run, block) {
            for (uint32_t i = 0; i < run.count; i++) handles[count++] = run.first + i;
        }
        if (!count) continue;
        MYR_TRY(myr_pool_ensure_handles(pool, block, handles, count));
        handles += count;
    }
    return MYR_OK;
}
