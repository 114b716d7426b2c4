#include "pool/speculative_write.h"

#include "pool/growth.h"

enum { SMALLEST_BATCH = 64 };

typedef struct checked_source {
    const myr_batch *batch;
    bool *valid;
} checked_source;

static const float *read_and_check(const void *source, uint32_t field, uint32_t first, uint32_t floats) {
    const checked_source *checked = source;
    const float *values = checked->batch->read(checked->batch->source, field, first, floats);
    if (myr_batch_find_bad_value(field, values, floats) < floats) *checked->valid = false;
    return values;
}

/* Returns whether all values were valid. A block of its own has no feeds, so no row is marked. */
static bool write_rows(const myr_batch *batch, const myr_layout *layout, const myr_storage *storage, uint32_t row) {
    bool valid = true;
    myr_block unseen = {.storage = *storage};
    myr_batch checked = {batch->count, batch->fields, read_and_check, &(checked_source){batch, &valid}};
    for (uint32_t first = 0; first < batch->count && valid; first += MYR_SLICE_INSTANCES) {
        myr_rows rows = {&unseen, row + first, MYR_MIN(batch->count - first, MYR_SLICE_INSTANCES)};
        myr_batch_write(&checked, layout, first, &rows, 1, true);
    }
    return valid;
}

static myr_status write_and_reserve(myr_pool *pool, const myr_batch *batch, const myr_layout *layout,
                                    const myr_storage *storage) {
    if (!write_rows(batch, layout, storage, pool->live)) return MYR_ERROR_NOT_FINITE;
    MYR_TRY(myr_handles_reserve(&pool->handles, batch->count));
    return myr_pool_use_columns(pool, layout->in_use);
}

static myr_status write_to_grown_storage(myr_pool *pool, const myr_batch *batch) {
    uint32_t missing = pool->live + batch->count - pool->capacity;
    myr_layout layout = pool->layout;
    layout.in_use |= myr_batch_columns(batch);
    myr_storage storage;
    MYR_TRY(myr_pool_begin_growth(pool, pool->only_block, &layout, missing, pool->growth_factor, &storage));
    return myr_pool_end_growth(pool, pool->only_block, &storage, write_and_reserve(pool, batch, &layout, &storage));
}

bool myr_can_write_speculatively(const myr_pool *pool, const myr_batch *batch) {
    const myr_block *block = pool->only_block;
    if (!block || batch->count < SMALLEST_BATCH || batch->count > pool->max_capacity - pool->live) return false;
    /* Holes are filled first, and initialized rows past the count hold values that can be read. */
    if (block->initialized != pool->live) return false;
    return batch->count > myr_block_room(block) || !(myr_batch_columns(batch) & ~pool->layout.in_use);
}

myr_status myr_write_speculatively(myr_pool *pool, const myr_batch *batch) {
    myr_block *block = pool->only_block;
    myr_status status = batch->count > myr_block_room(block)
                            ? write_to_grown_storage(pool, batch)
                            : write_and_reserve(pool, batch, &pool->layout, &block->storage);
    /* This names the bad value, which also goes before a lack of memory. */
    if (status != MYR_OK) MYR_TRY(myr_batch_check_values(batch, &pool->layout, true));
    return status;
}
