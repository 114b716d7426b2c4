/* Removing all instances. */
#include "pool/playback_column.h"

/* Finding an entry from its row costs about as much as passing this many in the table. */
enum { ENTRIES_PER_LOOKUP = 8 };

static void retire_handles(myr_pool *pool) {
    if (pool->live < pool->handles.size / ENTRIES_PER_LOOKUP) {
        MYR_EACH_BLOCK(block, pool) myr_pool_retire_handles(pool, block);
    }
    myr_handles_retire_all(&pool->handles);
}

void myr_pool_clear_touched(myr_pool *pool) {
    myr_block *only = pool->only_block;
    retire_handles(pool);
    myr_pool_drop_unused_poses(pool);
    pool->version++;
    if (!only) {
        MYR_EACH_BLOCK(block, pool) myr_pool_drop_block(pool, block);
        myr_groups_destroy(&pool->groups);
        pool->reserved = 0;
        return;
    }
    if (only->hole_count) myr_bitset_clear(&only->storage.holes);
    myr_tags_reset(&only->tags, 0, only->count);
    if (only->exposed) {
        myr_block_reset(only, &pool->layout, pool->layout.in_use, 0, MYR_MAX(only->count, only->written));
    } else {
        only->initialized = 0;
    }
    only->removals++;
    only->count = only->hole_count = only->written = pool->live = pool->ungrouped->live = 0;
}

void myr_pool_clear(myr_pool *pool) {
    if (pool->only_block) pool->only_block->written = myr_block_written(pool->only_block);
    myr_pool_clear_touched(pool);
}
