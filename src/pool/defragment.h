/* Filling holes, and merging sparse chunks. Both move rows into room that exists, so neither can fail. */
#pragma once

#include "pool/pool.h"

/* Defragments, merges and frees as the threshold demands, for `block` and those chained to it by
 * `next_to_compact`. Any of them may be gone afterwards. */
void myr_pool_compact(myr_pool *pool, myr_block *block);

/* Moves a chunk's instances to the others of its group and frees it. Returns their number. The chunk has been taken
 * out of its group's list, so that it is not its own destination. */
uint32_t myr_pool_evacuate(myr_pool *pool, myr_block *block);

/* Removes the instance of a block without holes, and moves the last one into its row: myr_pool_vacate and
 * myr_pool_compact in one step. */
void myr_pool_remove_and_fill(myr_pool *pool, myr_block *block, uint32_t row);

static inline bool myr_pool_reaches_threshold(const myr_pool *pool, uint32_t unused, uint32_t total) {
    return unused && (double)unused / total >= pool->defragment_threshold;
}
