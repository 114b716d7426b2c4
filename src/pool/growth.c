#include "pool/growth.h"

#include "pool/feed.h"

#include <math.h>

enum { SMALLEST_CHUNK = 16 };

/* The one chunk of the group that may still grow. Full blocks are filed last, so that is where it is found. */
static myr_block *growing_block(const myr_pool *pool, const myr_group *group) {
    myr_block *last = MYR_CONTAINER(group->blocks.last, myr_block, of_group);
    if (last && last->storage.capacity < pool->block_limit) return last;
    if (group->capacity % pool->block_limit == 0) return NULL;
    MYR_EACH(myr_block, block, group->blocks, of_group) {
        if (block->storage.capacity < pool->block_limit) return block;
    }
    return NULL;
}

static uint32_t grown_capacity(const myr_pool *pool, uint32_t capacity, uint32_t missing, double factor) {
    return (uint32_t)fmin(fmax(ceil(capacity * factor), capacity + missing), pool->block_limit);
}

myr_status myr_pool_end_growth(myr_pool *pool, myr_block *block, myr_storage *storage, myr_status status) {
    if (status == MYR_OK) {
        myr_pool_resize_block(pool, block, storage);
    } else {
        myr_storage_destroy(storage);
        /* This has the room that was just freed. Should it fail even so, each feed's next update tries again. */
        (void)myr_feeds_resize(block, block->storage.capacity);
    }
    return status;
}

myr_status myr_pool_begin_growth(myr_pool *pool, myr_block *block, const myr_layout *layout, uint32_t missing,
                                 double factor, myr_storage *storage) {
    MYR_TRY(myr_storage_create(storage, layout, grown_capacity(pool, block->storage.capacity, missing, factor)));
    myr_status status = myr_feeds_resize(block, storage->capacity);
    return status == MYR_OK ? MYR_OK : myr_pool_end_growth(pool, block, storage, status);
}

static myr_status add_blocks(myr_pool *pool, myr_group *group, uint32_t missing) {
    uint32_t before = pool->block_count;
    /* The remainder is the smallest; a group that has filled a chunk will likely fill the next. */
    uint32_t least = group->capacity >= pool->block_limit ? pool->block_limit / 4 : SMALLEST_CHUNK;
    for (uint32_t capacity; missing > 0; missing -= MYR_MIN(missing, capacity)) {
        capacity = MYR_MIN(MYR_MAX(missing, least), pool->block_limit);
        if (myr_pool_add_block(pool, group, capacity)) continue;
        while (pool->block_count > before)
            myr_pool_drop_block(pool, MYR_CONTAINER(pool->blocks.last, myr_block, of_pool));
        return MYR_ERROR_OUT_OF_MEMORY;
    }
    /* Oldest first, so that instances fill them in order. */
    myr_link *link = pool->blocks.last;
    for (uint32_t i = before; i < pool->block_count; i++, link = link->previous)
        myr_group_refile(MYR_CONTAINER(link, myr_block, of_pool));
    return MYR_OK;
}

static myr_status grow_group(myr_pool *pool, myr_group *group, uint32_t missing, double factor) {
    myr_block *block = growing_block(pool, group);
    if (!block) return add_blocks(pool, group, missing);
    uint32_t before = block->storage.capacity;
    myr_storage storage;
    MYR_TRY(myr_pool_begin_growth(pool, block, &pool->layout, missing, factor, &storage));
    myr_status status = add_blocks(pool, group, missing - MYR_MIN(missing, storage.capacity - before));
    return myr_pool_end_growth(pool, block, &storage, status);
}

static myr_status add_columns(myr_pool *pool, myr_columns columns) {
    MYR_EACH_COLUMN(column, columns) {
        MYR_EACH_BLOCK(block, pool) MYR_TRY(myr_block_add_column(block, &pool->layout, column));
    }
    return MYR_OK;
}

static void drop_columns(myr_pool *pool, myr_columns columns) {
    pool->layout.in_use &= ~columns;
    MYR_EACH_COLUMN(column, columns) {
        MYR_EACH_BLOCK(block, pool) myr_block_drop_column(block, column);
    }
}

void myr_pool_drop_column(myr_pool *pool, uint32_t column) {
    drop_columns(pool, MYR_COLUMN_BIT(column));
    pool->layout.widths[column] = myr_column_row(column)->width;
    myr_pool_note_new_blocks(pool);
}

myr_status myr_pool_make_room(myr_pool *pool, myr_group *group, myr_columns columns, uint32_t room) {
    myr_columns added = columns & ~pool->layout.in_use;
    uint32_t spare = group->capacity - group->live;
    pool->layout.in_use |= added;
    myr_status status = add_columns(pool, added);
    if (status == MYR_OK && room > spare) status = grow_group(pool, group, room - spare, pool->growth_factor);
    if (status != MYR_OK) drop_columns(pool, added);
    if (status == MYR_OK && added) myr_pool_note_new_blocks(pool);
    return status;
}

myr_status myr_pool_reserve(myr_pool *pool, uint32_t capacity) {
    if (capacity > pool->max_capacity) return myr_fail(MYR_ERROR_MAX_CAPACITY, "capacity", capacity);
    if (capacity <= pool->capacity) return MYR_OK;
    MYR_TRY(grow_group(pool, pool->ungrouped, capacity - pool->capacity, 1));
    pool->reserved = pool->ungrouped->capacity;
    return MYR_OK;
}
