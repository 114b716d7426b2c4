/* Which model each instance has. */
#include "pool/bulk.h"
#include "pool/pool.h"

enum { SCANNED_TOGETHER = 32 };

myr_status myr_pool_get_model(const myr_pool *pool, myr_handle handle, myr_model *model) {
    float number;
    MYR_TRY(myr_pool_check_has_models(pool));
    MYR_TRY(myr_pool_get(pool, handle, MYR_COLUMN_MODEL, &number));
    *model = (myr_model)number;
    return MYR_OK;
}

myr_status myr_pool_set_model(myr_pool *pool, myr_handle handle, myr_model model) {
    MYR_TRY(myr_model_table_check(pool->models, "model", MYR_NONE, model));
    return myr_pool_set(pool, handle, MYR_COLUMN_MODEL, &(float){(float)model});
}

/* Without a branch, so that it becomes SIMD. */
static bool any_is(const float *numbers, uint32_t count, float wanted) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) found |= numbers[i] == wanted;
    return found;
}

myr_status myr_pool_instances_of(const myr_pool *pool, myr_model model, myr_handle *handles, uint32_t *count) {
    MYR_TRY(myr_model_table_check(pool->models, "model", MYR_NONE, model));
    const myr_block *block = pool->only_block;
    const float *numbers = block->storage.columns[MYR_COLUMN_MODEL];
    uint32_t found = 0;
    for (uint32_t first = 0; first < block->count; first += SCANNED_TOGETHER) {
        uint32_t end = MYR_MIN(first + SCANNED_TOGETHER, block->count);
        if (end - first == SCANNED_TOGETHER && !any_is(numbers + first, SCANNED_TOGETHER, (float)model)) continue;
        for (uint32_t row = first; row < end; row++) {
            if (numbers[row] != (float)model || myr_block_is_hole(block, row)) continue;
            if (handles) handles[found] = myr_block_handles(block)[row];
            found++;
        }
    }
    *count = found;
    return MYR_OK;
}

/* Columns hold floats. Receives NULL for no models. */
static myr_status as_floats(const myr_pool *pool, const myr_model *models, uint32_t count, float **numbers) {
    *numbers = NULL;
    if (!models) return MYR_OK;
    for (uint32_t i = 0; i < count; i++) MYR_TRY(myr_model_table_check(pool->models, "models", i, models[i]));
    *numbers = myr_alloc(count, sizeof **numbers);
    if (!*numbers) return MYR_ERROR_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) (*numbers)[i] = (float)models[i];
    return MYR_OK;
}

myr_status myr_pool_add_with_models(myr_pool *pool, const myr_instance_data *data, const float *visible,
                                    const myr_model *models, myr_handle *handles) {
    float *numbers;
    MYR_TRY(as_floats(pool, models, data->count, &numbers));
    myr_arrays arrays = {data, visible, numbers};
    myr_batch batch = myr_batch_of(&arrays);
    myr_status status = myr_pool_add_batch(pool, &batch, NULL, handles);
    myr_release(numbers);
    return status;
}

myr_status myr_pool_update_with_models(myr_pool *pool, const myr_handle *handles, const myr_instance_data *data,
                                       const float *visible, const myr_model *models) {
    float *numbers;
    MYR_TRY(as_floats(pool, models, data->count, &numbers));
    myr_arrays arrays = {data, visible, numbers};
    myr_batch batch = myr_batch_of(&arrays);
    myr_status status = myr_pool_update_batch(pool, handles, &batch);
    myr_release(numbers);
    return status;
}
