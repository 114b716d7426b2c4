/* Removing all instances. */
#include "pool/pool.h"

void myr_pool_clear(myr_pool *pool) {
    myr_block *only = pool->only_block;
    myr_handles_retire_all(&pool->handles);
    pool->version++;
    if (!only) {
        MYR_EACH_BLOCK(block, pool) myr_pool_drop_block(pool, block);
        myr_groups_destroy(&pool->groups);
        pool->reserved = 0;
        return;
    }
    myr_bitset_clear(&only->storage.holes);
    myr_tags_reset(&only->tags, 0, only->count);
    only->removals++;
    only->count = only->hole_count = only->initialized = pool->live = pool->ungrouped->live = 0;
    if (only->exposed) myr_block_initialize(only, &pool->layout, pool->capacity);
}
