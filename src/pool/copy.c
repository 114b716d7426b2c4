#include "pool/copy.h"

/* A column that a caller holds is promised to last as long as the capacity does. */
static void keep_exposed_columns(myr_pool *old, myr_pool *fresh) {
    myr_block *from = old->only_block, *to = fresh->only_block;
    if (!from || !to || !from->exposed || old->capacity != fresh->capacity) return;
    myr_block_initialize(to, &fresh->layout, fresh->capacity);
    to->exposed = true;
    MYR_EACH_COLUMN(column, old->layout.in_use & fresh->layout.in_use) {
        float *held = from->storage.columns[column];
        if (old->layout.widths[column] != fresh->layout.widths[column]) continue;
        memcpy(held, to->storage.columns[column], sizeof(float) * fresh->capacity * fresh->layout.widths[column]);
        from->storage.columns[column] = to->storage.columns[column];
        to->storage.columns[column] = held;
    }
}

static void keep_attribute_table(myr_layout *old, myr_layout *fresh) {
    myr_attribute_table *kept = old->attributes;
    if (!kept) return;
    if (fresh->attributes) *kept = *fresh->attributes;
    old->attributes = fresh->attributes;
    fresh->attributes = kept;
}

myr_status myr_pool_replace(myr_pool *pool, myr_pool *replacement, myr_status status) {
    if (status == MYR_OK) status = myr_handles_inherit(&replacement->handles, &pool->handles);
    if (status == MYR_OK) {
        keep_exposed_columns(pool, replacement);
        keep_attribute_table(&pool->layout, &replacement->layout);
        myr_pool old = *pool;
        *pool = *replacement;
        pool->version = old.version + 1;
        pool->blocks_version = old.blocks_version + 1;
        myr_pool_on_move(pool, old.on_move, old.on_move_user);
        *replacement = old;
    }
    myr_pool_destroy(replacement);
    return status;
}

static myr_status copy_block(myr_pool *copy, const myr_pool *source, const myr_block *original) {
    myr_group *group;
    MYR_TRY(myr_pool_open_group(copy, original->group == source->ungrouped ? NULL : original->group->name, &group));
    myr_block *block = myr_pool_add_block(copy, group, original->storage.capacity);
    if (!block) return MYR_ERROR_OUT_OF_MEMORY;
    if (original == source->only_block) copy->only_block = block;

    block->count = original->count;
    block->initialized = original->initialized;
    block->written = myr_block_written(original);
    block->hole_count = original->hole_count;
    myr_bitset_merge(&block->storage.holes, &original->storage.holes);
    MYR_EACH_COLUMN(column, copy->layout.in_use) {
        memcpy(block->storage.columns[column], original->storage.columns[column],
               (size_t)block->initialized * copy->layout.widths[column] * sizeof(float));
    }
    MYR_EACH_ROW(row, &block->storage.holes, 0, MYR_NONE) myr_block_wipe(block, row);
    const myr_handle *handles = myr_block_handles(block);
    for (uint32_t row = 0; row < block->count; row++) {
        if (handles[row]) myr_handles_point(&copy->handles, handles[row], block, row);
    }
    myr_pool_count_added(copy, block, myr_block_live(block));
    return MYR_OK;
}

/* The copy gives out no number that either pool has. */
static myr_status copy_models(myr_pool *copy, const myr_pool *replaced) {
    myr_model_table *shared = copy->models;
    if (!shared) return MYR_OK;
    copy->models = shared->copy(shared);
    myr_model_table_release(shared);
    if (!copy->models) return MYR_ERROR_OUT_OF_MEMORY;
    if (replaced->models) copy->models->last_number = MYR_MAX(copy->models->last_number, replaced->models->last_number);
    return MYR_OK;
}

myr_status myr_pool_copy(myr_pool *pool, const myr_pool *source) {
    if (pool == source) return MYR_OK;
    myr_pool *copy;
    MYR_TRY(myr_pool_create_like(source, &copy));
    copy->reserved = source->reserved;
    myr_status status = copy_models(copy, pool);
    if (status == MYR_OK) status = myr_handles_copy(&copy->handles, &source->handles);
    MYR_EACH_BLOCK(block, source) {
        if (status == MYR_OK) status = copy_block(copy, source, block);
    }
    return myr_pool_replace(pool, copy, status);
}
