/* The invariants of a pool. Tests and fuzzers check them after every step. */
#pragma once

#include "pool/pool.h"

/* The first invariant that does not hold, or NULL. */
const char *myr_pool_validate(const myr_pool *pool);
