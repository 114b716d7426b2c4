/* Making room for instances and columns. All that can fail is allocated before anything changes. */
#pragma once

#include "pool/pool.h"

/* Puts `columns` to use and gives `group` room for `room` more instances, or does neither. */
myr_status myr_pool_make_room(myr_pool *pool, myr_group *group, myr_columns columns, uint32_t room);

/* Allocates the storage for a block that lacks `missing` rows. Its feeds grow now too, so that whoever has to pass the
 * edit on cannot run out of memory once it is made. */
myr_status myr_pool_begin_growth(myr_pool *pool, myr_block *block, const myr_layout *layout, uint32_t missing,
                                 double factor, myr_storage *storage);
/* Moves the block into `storage` if `status` is MYR_OK, and otherwise calls the growth off. Returns `status`. */
myr_status myr_pool_end_growth(myr_pool *pool, myr_block *block, myr_storage *storage, myr_status status);

/* Takes an optional column of the table out of use, and with it its values. */
void myr_pool_drop_column(myr_pool *pool, uint32_t column);

static inline myr_status myr_pool_use_columns(myr_pool *pool, myr_columns columns) {
    return columns & ~pool->layout.in_use ? myr_pool_make_room(pool, pool->ungrouped, columns, 0) : MYR_OK;
}

/* After this, `count` instances with `columns` can be added to `group` without failing. */
static inline myr_status myr_pool_prepare_add(myr_pool *pool, myr_group *group, myr_columns columns, uint32_t count) {
    if (count > pool->max_capacity - pool->live) {
        return myr_fail(MYR_ERROR_MAX_CAPACITY, "number of instances", (double)pool->live + count);
    }
    MYR_TRY(myr_handles_reserve(&pool->handles, count));
    bool ready = count <= group->capacity - group->live && !(columns & ~pool->layout.in_use);
    return ready ? MYR_OK : myr_pool_make_room(pool, group, columns, count);
}
