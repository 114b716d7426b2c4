/* The bulk calls, on a batch in place of a myr_instance_data. */
#pragma once

#include "pool/batch.h"

myr_status myr_pool_add_batch(myr_pool *pool, const myr_batch *batch, const char *group, myr_handle *handles);
myr_status myr_pool_update_batch(myr_pool *pool, const myr_handle *handles, const myr_batch *batch);
