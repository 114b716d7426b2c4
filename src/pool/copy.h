/* Giving a pool new contents all at once, so that a failure on the way leaves the old ones. */
#pragma once

#include "pool/pool.h"

/* Gives `pool` the contents of `replacement`, unless the `status` of filling that is a failure. Destroys the rest. */
myr_status myr_pool_replace(myr_pool *pool, myr_pool *replacement, myr_status status);
