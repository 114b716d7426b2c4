/* Single instances, by handle. */
#pragma once

#include "pool/pool.h"

/* Replaces live rows of `block` by their handles, in place. A row that has no handle yet is given one. */
myr_status myr_pool_ensure_handles(myr_pool *pool, myr_block *block, uint32_t *rows, uint32_t count);
/* Refuses a column that the pool does not offer, a value that is not finite, and a model that is not in the pool. */
myr_status myr_pool_check_write(const myr_pool *pool, uint32_t column, const float *value);
/* Gives the initial value where the row or the column is not stored. */
void myr_pool_read(const myr_pool *pool, const myr_block *block, uint32_t row, uint32_t column, float *value);
