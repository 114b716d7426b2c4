#include "pool/morphs.h"

#include "pool/growth.h"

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

myr_status myr_pool_set_morphs(myr_pool *pool, uint32_t index, const float *weights, uint32_t width) {
    bool had_column = myr_layout_uses(&pool->layout, MYR_COLUMN_MORPH);
    MYR_TRY(check_width(width));
    MYR_TRY(myr_check_floats("morph target weights", weights + 1, width - 1));
    MYR_TRY(myr_pool_use_morphs(pool, width));
    myr_status status = myr_pool_set_at(pool, index, MYR_COLUMN_MORPH, weights);
    if (status != MYR_OK && !had_column) myr_pool_drop_column(pool, MYR_COLUMN_MORPH);
    return status;
}
