/* The column of morph weights, whose width each pool chooses. */
#pragma once

#include "pool/pool.h"

/* Puts it to use, with `width` floats a row. Weights of another width are dropped. */
myr_status myr_pool_use_morphs(myr_pool *pool, uint32_t width);
/* Likewise, and writes a row. If that fails, the old weights stay. */
myr_status myr_pool_set_morphs(myr_pool *pool, uint32_t index, const float *weights, uint32_t width);
