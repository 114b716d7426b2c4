/* Lowering the capacity to the number of instances. All that can fail is allocated before anything changes. */
#include "pool/defragment.h"

/* Unmarks the chunks that the group's instances can fill, the fuller ones first. Returns how many are left over. */
static uint32_t keep_fullest(myr_group *group) {
    uint32_t left = group->live;
    for (uint32_t eighths = 9; eighths-- > 0;) {
        MYR_EACH(myr_block, block, group->blocks, of_group) {
            uint32_t live = myr_block_live(block), capacity = block->storage.capacity;
            if (!block->awaits_compaction || !live || live * 8 < capacity * eighths || capacity > left) continue;
            block->awaits_compaction = false;
            left -= capacity;
        }
    }
    return left;
}

/* Marks the chunks that are to go, and gives each group a new one for the instances that the others cannot take. */
static myr_status plan_chunks(myr_pool *pool) {
    MYR_EACH_BLOCK(block, pool) block->awaits_compaction = true;
    MYR_EACH_BLOCK(block, pool) {
        /* Once for each group: a new chunk goes to the front of it. */
        uint32_t left = block->of_group.next ? 0 : keep_fullest(block->group);
        if (!left) continue;
        myr_block *added = myr_pool_add_block(pool, block->group, left);
        if (!added) return MYR_ERROR_OUT_OF_MEMORY;
        /* Beside its group, since chunks are drawn and saved in this order. */
        myr_list_remove(&pool->blocks, &added->of_pool);
        myr_list_insert_before(&pool->blocks, &added->of_pool, &block->of_pool);
    }
    return MYR_OK;
}

static void cancel_plan(myr_pool *pool) {
    MYR_EACH_BLOCK(block, pool) {
        bool added = !block->awaits_compaction && !myr_block_live(block);
        block->awaits_compaction = false;
        if (added) myr_pool_drop_block(pool, block);
    }
}

static myr_status shrink_chunks(myr_pool *pool) {
    if (plan_chunks(pool) != MYR_OK) {
        cancel_plan(pool);
        return MYR_ERROR_OUT_OF_MEMORY;
    }
    MYR_EACH_BLOCK(block, pool) {
        if (block->awaits_compaction) myr_list_remove(&block->group->blocks, &block->of_group);
    }
    MYR_EACH_BLOCK(block, pool) {
        if (block->awaits_compaction) myr_pool_evacuate(pool, block);
    }
    pool->reserved = 0;
    return MYR_OK;
}

myr_status myr_pool_shrink_to_fit(myr_pool *pool) {
    myr_block *block = pool->only_block;
    if (!block) return shrink_chunks(pool);
    if (!myr_block_room(block)) return MYR_OK;
    myr_storage storage;
    MYR_TRY(myr_storage_create(&storage, &pool->layout, pool->live));
    myr_pool_defragment(pool);
    myr_pool_resize_block(pool, block, &storage);
    return MYR_OK;
}
