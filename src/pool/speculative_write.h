/* Reading a large batch only once. It is checked while it is written, to rows past the end of the block that nothing
 * can see yet, so a bad value still changes nothing. */
#pragma once

#include "pool/batch.h"
#include "pool/pool.h"

/* Whether the pool can take the batch this way, and it is worth it. The batch's fields have been checked. */
bool myr_can_write_speculatively(const myr_pool *pool, const myr_batch *batch);
/* Does what myr_pool_prepare_add does, and writes the batch to the rows from the block's count on. It is left to the
 * caller to count and mark them, and to give them handles. */
myr_status myr_write_speculatively(myr_pool *pool, const myr_batch *batch);
