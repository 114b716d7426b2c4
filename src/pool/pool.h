/* A pool: blocks in groups, and the handles of their instances. A pool without chunks is the case of one
 * group with one block. Nothing points back to the pool, so its contents can be swapped whole. */
#pragma once

#include "pool/block.h"
#include "pool/groups.h"
#include "pool/handles.h"
#include "pool/model_table.h"

struct myr_pool {
    myr_block *only_block; /* NULL when chunked */
    myr_group *ungrouped;
    myr_list blocks;
    myr_list blocks_by_edit; /* the last edited last, so that the changed ones are found without a pass over all */
    uint64_t edits;          /* of chunks; too wide to come round */
    uint32_t live, capacity, block_count;
    uint32_t version;        /* moves with every change, also of where a column lies */
    uint32_t blocks_version; /* moves when the blocks, those of them that are drawn, or their columns are others */
    uint32_t max_capacity;
    uint32_t block_limit;
    uint32_t reserved; /* capacity that merging chunks leaves to the ungrouped instances */
    double growth_factor, defragment_threshold;
    myr_handle_table handles;
    myr_group_table groups;
    myr_move_callback on_move;
    void *on_move_user;
    myr_layout layout;
    myr_model_table *models; /* NULL unless it was made with models; it then has one block */
};

#define MYR_EACH_BLOCK(block, pool) MYR_EACH(myr_block, block, (pool)->blocks, of_pool)

/* An empty pool with no block and the settings of `source`, whose models it shares. */
myr_status myr_pool_create_like(const myr_pool *source, myr_pool **pool);

/* The group of that name, which is made if need be; for NULL, the ungrouped instances. */
myr_status myr_pool_open_group(myr_pool *pool, const char *name, myr_group **group);
/* Frees a named group that has no block. */
void myr_pool_close_group(myr_pool *pool, myr_group *group);
myr_block *myr_pool_add_block(myr_pool *pool, myr_group *group, uint32_t capacity);
/* Ends the handles of all the block's instances, whose rows are about to go. */
void myr_pool_retire_handles(myr_pool *pool, const myr_block *block);
/* The block's instances must have been moved or have had their handles retired. */
void myr_pool_drop_block(myr_pool *pool, myr_block *block);
void myr_pool_resize_block(myr_pool *pool, myr_block *block, const myr_storage *storage);

/* myr_pool_clear, for a caller who has reported every direct write with myr_pool_touch. It takes time in proportion to
 * the instances, not to the capacity. */
void myr_pool_clear_touched(myr_pool *pool);

/* The blocks that have rows to draw, one after another: pass NULL for the first. Ends with NULL. */
myr_block *myr_pool_next_drawn_block(const myr_pool *pool, const myr_block *block);
/* Gives each block its `number`. */
void myr_pool_number_blocks(myr_pool *pool);
/* The most rows that one block draws. */
uint32_t myr_pool_longest_block(const myr_pool *pool);
/* 0 for a column that is not in use. */
uint32_t myr_pool_column_width(const myr_pool *pool, uint32_t column);

static inline myr_status myr_pool_check_has_models(const myr_pool *pool) {
    return pool->models ? MYR_OK : myr_fail(MYR_ERROR_NEEDS_MODELS, "number of models", 0);
}

static inline myr_status myr_refuse_missing_models(uint32_t count) {
    return myr_fail(MYR_ERROR_MODEL_MISSING, "number of instances", count);
}

static inline myr_block *myr_pool_block_of(const myr_pool *pool, const myr_entry *entry) {
    return pool->only_block ? pool->only_block : myr_entry_block(entry);
}

static inline myr_block *myr_group_first_block(const myr_group *group) {
    return MYR_CONTAINER(group->blocks.first, myr_block, of_group);
}

/* Call this after every change to a block's rows. */
static inline void myr_pool_note_edit(myr_pool *pool, myr_block *block) {
    pool->version++;
    if (pool->only_block) return;
    block->last_edit = ++pool->edits;
    myr_list_remove(&pool->blocks_by_edit, &block->by_edit);
    myr_list_append(&pool->blocks_by_edit, &block->by_edit);
}

/* Call this when a block or a column comes or goes, or a chunk starts or stops having rows to draw. */
static inline void myr_pool_note_new_blocks(myr_pool *pool) {
    pool->version++;
    pool->blocks_version++;
}

/* Moves a block to the front of its group if it has room, and to the back if not. */
static inline void myr_group_refile(myr_block *block) {
    myr_list *blocks = &block->group->blocks;
    myr_list_remove(blocks, &block->of_group);
    (myr_block_room(block) ? myr_list_prepend : myr_list_append)(blocks, &block->of_group);
}

/* Adds `count` rows that were claimed from `block` to the totals. */
static inline void myr_pool_count_added(myr_pool *pool, myr_block *block, uint32_t count) {
    pool->live += count;
    myr_pool_note_edit(pool, block);
    if (!pool->only_block && block->count == count) myr_pool_note_new_blocks(pool);
    block->group->live += count;
    if (!myr_block_room(block)) myr_group_refile(block);
}

/* Turns the entry's row into a hole. Follow with myr_pool_compact. */
static inline myr_block *myr_pool_vacate(myr_pool *pool, const myr_entry *entry) {
    myr_block *block = myr_pool_block_of(pool, entry);
    myr_block_make_hole(block, myr_entry_row(entry));
    pool->live--;
    myr_pool_note_edit(pool, block);
    block->group->live--;
    if (myr_block_room(block) == 1) myr_group_refile(block);
    return block;
}
