#include "pool/defragment.h"

static void move_row(myr_pool *pool, const myr_block *from, uint32_t from_row, myr_block *to, uint32_t to_row) {
    const myr_layout *layout = &pool->layout;
    MYR_EACH_COLUMN(column, layout->in_use) {
        myr_block_write(to, layout, column, to_row, myr_block_row(from, layout, column, from_row));
    }
    if (from->tags.first) myr_tags_move(&from->tags, from_row, &to->tags, to_row, to->storage.capacity);
    myr_handle handle = myr_block_handles(to)[to_row];
    if (handle) myr_handles_point(&pool->handles, handle, to, to_row);
}

static uint32_t fill_holes(myr_pool *pool, myr_block *block) {
    if (!block->hole_count) return 0;
    uint32_t live = myr_block_live(block), end = block->count, moved = 0;
    for (uint32_t row = end; row-- > live;) {
        if (myr_bitset_has(&block->storage.holes, row)) continue;
        uint32_t hole = myr_block_claim(block);
        move_row(pool, block, row, block, hole);
        if (pool->on_move && pool->only_block) pool->on_move(pool->on_move_user, row, hole);
        moved++;
    }
    myr_bitset_remove_range(&block->storage.holes, live, end);
    myr_block_reset(block, &pool->layout, pool->layout.in_use, live, end);
    block->hole_count = 0;
    block->count = live;
    myr_pool_note_edit(pool, block);
    if (!pool->only_block && !live) myr_pool_note_new_blocks(pool);
    return moved;
}

void myr_pool_remove_and_fill(myr_pool *pool, myr_block *block, uint32_t row) {
    uint32_t last = --block->count;
    if (block->tags.first) myr_tags_reset(&block->tags, row, row + 1);
    if (row != last) move_row(pool, block, last, block, row);
    MYR_EACH_COLUMN(column, pool->layout.in_use)
        myr_block_write(block, &pool->layout, column, last, myr_layout_initial(&pool->layout, column));
    block->removals++;
    block->group->live--;
    pool->live--;
    pool->version++;
    if (row != last && pool->on_move) pool->on_move(pool->on_move_user, last, row);
}

static bool may_drop(const myr_pool *pool, const myr_block *block, uint32_t group_capacity) {
    uint32_t floor = block->group == pool->ungrouped ? pool->reserved : 0;
    return !pool->only_block && group_capacity - block->storage.capacity >= MYR_MAX(floor, block->group->live);
}

uint32_t myr_pool_evacuate(myr_pool *pool, myr_block *block) {
    uint32_t moved = myr_block_live(block);
    MYR_EACH_LIVE_RUN(run, block) {
        for (uint32_t row = run.first; row < run.first + run.count; row++) {
            myr_block *destination = myr_group_first_block(block->group);
            move_row(pool, block, row, destination, myr_block_claim(destination));
            myr_pool_count_added(pool, destination, 1);
        }
    }
    myr_list_append(&block->group->blocks, &block->of_group);
    myr_pool_drop_block(pool, block);
    return moved;
}

/* Empties chunks into the others for as long as those have room, the sparser ones first. */
static uint32_t merge_chunks(myr_pool *pool, myr_group *group) {
    myr_list chosen = {0};
    uint32_t capacity = group->capacity, moved = 0;
    for (uint64_t eighths = 0; eighths <= 8; eighths++) {
        MYR_EACH(myr_block, block, group->blocks, of_group) {
            if (myr_block_live(block) > pool->block_limit * eighths / 8 || !may_drop(pool, block, capacity)) continue;
            capacity -= block->storage.capacity;
            myr_list_remove(&group->blocks, &block->of_group);
            myr_list_append(&chosen, &block->of_group);
        }
    }
    MYR_EACH(myr_block, block, chosen, of_group) moved += myr_pool_evacuate(pool, block);
    return moved;
}

static bool wants_merging(const myr_pool *pool, const myr_group *group) {
    uint32_t needed = MYR_MAX(group->live, group == pool->ungrouped ? pool->reserved : 0);
    return group->capacity >= needed + pool->block_limit &&
           myr_pool_reaches_threshold(pool, group->capacity - group->live, group->capacity);
}

static void compact_block(myr_pool *pool, myr_block *block) {
    myr_group *group = block->group;
    block->awaits_compaction = false;
    if (!myr_block_live(block) && may_drop(pool, block, group->capacity)) {
        myr_pool_drop_block(pool, block);
    } else if (myr_pool_reaches_threshold(pool, block->hole_count, block->count)) {
        fill_holes(pool, block);
    }
}

void myr_pool_compact(myr_pool *pool, myr_block *block) {
    if (pool->only_block) {
        if (block) compact_block(pool, block);
        return;
    }
    /* Merging frees chunks, so it waits until the chain has been walked. */
    myr_group *groups = NULL;
    for (myr_block *next; block; block = next) {
        myr_group *group = block->group;
        next = block->next_to_compact;
        compact_block(pool, block);
        if (group->awaits_compaction) continue;
        group->awaits_compaction = true;
        group->next_to_compact = groups;
        groups = group;
    }
    for (myr_group *next; groups; groups = next) {
        next = groups->next_to_compact;
        groups->awaits_compaction = false;
        if (wants_merging(pool, groups)) merge_chunks(pool, groups);
        myr_pool_close_group(pool, groups);
    }
}

uint32_t myr_pool_defragment(myr_pool *pool) {
    uint32_t moved = merge_chunks(pool, pool->ungrouped);
    for (uint32_t i = 0; i < pool->groups.bucket_count; i++) {
        for (myr_group *group = pool->groups.buckets[i]; group; group = group->next_in_bucket)
            moved += merge_chunks(pool, group);
    }
    MYR_EACH_BLOCK(block, pool) moved += fill_holes(pool, block);
    return moved;
}
