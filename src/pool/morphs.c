#include "pool/morphs.h"

#include "pool/growth.h"
#include "pool/indices.h"

static myr_status check_width(uint32_t width) {
    if (width >= 1 && width <= MYR_MAX_MORPH_FLOATS) return MYR_OK;
    return myr_fail(MYR_ERROR_OUT_OF_RANGE, "number of morph targets (at most 255)", (double)width - 1);
}

myr_status myr_pool_use_morphs(myr_pool *pool, uint32_t width) {
    MYR_TRY(check_width(width));
    if (myr_pool_column_width(pool, MYR_COLUMN_MORPH) == width) return MYR_OK;
    myr_pool_drop_column(pool, MYR_COLUMN_MORPH);
    pool->layout.widths[MYR_COLUMN_MORPH] = width;
    myr_status status = myr_pool_use_columns(pool, MYR_COLUMN_BIT(MYR_COLUMN_MORPH));
    if (status != MYR_OK) myr_pool_drop_column(pool, MYR_COLUMN_MORPH);
    return status;
}

/* The old weights, if any, are set aside until the write has succeeded. */
static myr_status set_in_new_column(myr_pool *pool, uint32_t index, const float *weights, uint32_t width) {
    myr_storage *storage = &pool->only_block->storage;
    myr_layout old_layout = pool->layout;
    float *old_weights = storage->columns[MYR_COLUMN_MORPH];
    myr_bitset old_changes = storage->changed[MYR_COLUMN_MORPH];
    storage->columns[MYR_COLUMN_MORPH] = NULL;
    storage->changed[MYR_COLUMN_MORPH] = (myr_bitset){0};

    myr_status status = myr_pool_use_morphs(pool, width);
    if (status == MYR_OK) status = myr_pool_set_at(pool, index, MYR_COLUMN_MORPH, weights);
    if (status == MYR_OK) {
        myr_release(old_weights);
        myr_bitset_destroy(&old_changes);
    } else {
        myr_pool_drop_column(pool, MYR_COLUMN_MORPH);
        pool->layout = old_layout;
        storage->columns[MYR_COLUMN_MORPH] = old_weights;
        storage->changed[MYR_COLUMN_MORPH] = old_changes;
    }
    return status;
}

myr_status myr_pool_set_morphs(myr_pool *pool, uint32_t index, const float *weights, uint32_t width) {
    MYR_TRY(myr_pool_check_indexed(pool));
    MYR_TRY(check_width(width));
    MYR_TRY(myr_check_floats("morph target weights", weights + 1, width - 1));
    if (myr_pool_column_width(pool, MYR_COLUMN_MORPH) != width) return set_in_new_column(pool, index, weights, width);
    return myr_pool_set_at(pool, index, MYR_COLUMN_MORPH, weights);
}
