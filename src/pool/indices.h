/* Rows by index, the count, and direct access to columns: what a pool without chunks offers. */
#pragma once

#include "pool/pool.h"

static inline myr_status myr_pool_check_indexed(const myr_pool *pool) {
    if (pool->models) return myr_fail(MYR_ERROR_NEEDS_INDICES, "a pool with models, whose number", pool->models->count);
    return pool->only_block ? MYR_OK : myr_fail(MYR_ERROR_NEEDS_INDICES, "desc.chunk_size", pool->block_limit);
}

/* Moves a column that is in use to new memory, so that the old, if retained, is no longer the pool's. */
myr_status myr_pool_renew_column(myr_pool *pool, uint32_t column);
