#include "pool/pool.h"

myr_status myr_pool_create_like(const myr_pool *source, myr_pool **pool) {
    myr_pool *created = myr_alloc(1, sizeof *created);
    if (!created) return MYR_ERROR_OUT_OF_MEMORY;
    *created = (myr_pool){
        .ungrouped = myr_alloc_zeroed(1, sizeof(myr_group) + 1),
        .max_capacity = source->max_capacity,
        .block_limit = source->block_limit,
        .growth_factor = source->growth_factor,
        .defragment_threshold = source->defragment_threshold,
        .handles.has_blocks = source->handles.has_blocks,
        .layout = source->layout,
        .models = myr_retain(source->models),
    };
    myr_layout *layout = &created->layout;
    layout->attributes =
        layout->attribute_count ? myr_duplicate(layout->attributes, 1, sizeof *layout->attributes) : NULL;
    if (!created->ungrouped || (layout->attribute_count && !layout->attributes)) {
        myr_pool_destroy(created);
        return MYR_ERROR_OUT_OF_MEMORY;
    }
    *pool = created;
    return MYR_OK;
}

void myr_pool_destroy(myr_pool *pool) {
    if (!pool) return;
    MYR_EACH_BLOCK(block, pool) myr_block_destroy(block);
    myr_groups_destroy(&pool->groups);
    myr_handles_destroy(&pool->handles);
    myr_model_table_release(pool->models);
    myr_release(pool->ungrouped);
    myr_release(pool->layout.attributes);
    myr_release(pool);
}

uint32_t myr_pool_instance_count(const myr_pool *pool) {
    return pool->live;
}

uint32_t myr_pool_capacity(const myr_pool *pool) {
    return pool->capacity;
}

uint32_t myr_pool_max_capacity(const myr_pool *pool) {
    return pool->max_capacity;
}

uint32_t myr_pool_chunk_count(const myr_pool *pool) {
    return pool->block_count;
}

void myr_pool_on_move(myr_pool *pool, myr_move_callback callback, void *user) {
    pool->on_move = callback;
    pool->on_move_user = user;
}

myr_status myr_pool_open_group(myr_pool *pool, const char *name, myr_group **group) {
    if (name && pool->only_block) return myr_fail(MYR_ERROR_NEEDS_CHUNKS, "desc.chunk_size", 0);
    *group = name ? myr_groups_find(&pool->groups, name) : pool->ungrouped;
    if (!*group) *group = myr_groups_add(&pool->groups, name);
    return *group ? MYR_OK : MYR_ERROR_OUT_OF_MEMORY;
}

void myr_pool_close_group(myr_pool *pool, myr_group *group) {
    if (group != pool->ungrouped && !group->blocks.first) myr_groups_remove(&pool->groups, group);
}

myr_block *myr_pool_add_block(myr_pool *pool, myr_group *group, uint32_t capacity) {
    myr_block *block = myr_block_create(&pool->layout, capacity);
    if (!block) return NULL;
    block->group = group;
    myr_list_append(&pool->blocks, &block->of_pool);
    myr_list_prepend(&pool->blocks_by_edit, &block->by_edit);
    myr_list_prepend(&group->blocks, &block->of_group);
    group->capacity += capacity;
    pool->capacity += capacity;
    pool->block_count++;
    myr_pool_note_new_blocks(pool);
    return block;
}

void myr_pool_retire_handles(myr_pool *pool, const myr_block *block) {
    const myr_handle *handles = myr_block_handles(block);
    for (uint32_t row = 0; row < block->count; row++) {
        if (handles[row] && !myr_block_is_hole(block, row)) myr_handles_retire(&pool->handles, handles[row]);
    }
}

void myr_pool_drop_block(myr_pool *pool, myr_block *block) {
    myr_group *group = block->group;
    myr_list_remove(&pool->blocks, &block->of_pool);
    myr_list_remove(&pool->blocks_by_edit, &block->by_edit);
    myr_list_remove(&group->blocks, &block->of_group);
    group->capacity -= block->storage.capacity;
    group->live -= myr_block_live(block);
    pool->capacity -= block->storage.capacity;
    pool->live -= myr_block_live(block);
    pool->block_count--;
    myr_pool_note_new_blocks(pool);
    myr_block_destroy(block);
}

void myr_pool_resize_block(myr_pool *pool, myr_block *block, const myr_storage *storage) {
    uint32_t change = storage->capacity - block->storage.capacity; /* wraps when shrinking, and back again */
    block->group->capacity += change;
    pool->capacity += change;
    myr_pool_note_edit(pool, block);
    myr_block_adopt(block, &pool->layout, storage);
    myr_group_refile(block);
}

myr_block *myr_pool_next_drawn_block(const myr_pool *pool, const myr_block *block) {
    myr_block *next = MYR_CONTAINER(block ? block->of_pool.next : pool->blocks.first, myr_block, of_pool);
    while (next && !next->count && !pool->only_block) next = MYR_CONTAINER(next->of_pool.next, myr_block, of_pool);
    return next;
}

void myr_pool_number_blocks(myr_pool *pool) {
    uint32_t number = 0;
    MYR_EACH_BLOCK(block, pool) block->number = number++;
}

uint32_t myr_pool_longest_block(const myr_pool *pool) {
    uint32_t longest = 0;
    MYR_EACH_BLOCK(block, pool) longest = MYR_MAX(longest, block->count);
    return longest;
}

uint32_t myr_pool_column_width(const myr_pool *pool, uint32_t column) {
    return myr_layout_uses(&pool->layout, column) ? pool->layout.widths[column] : 0;
}
