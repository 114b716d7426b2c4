/* Changed rows as ranges to upload. */
#pragma once

#include "base/bitset.h"

/* Removes the members in [first, end) and covers them with at most MYR_MAX_RANGES ranges, exactly if so many
 * will do, and otherwise by bridging the smallest gaps. More would cost more in calls than they save in bytes.
 * Returns the number of ranges. */
uint32_t myr_take_ranges(myr_bitset *rows, uint32_t first, uint32_t end, myr_range ranges[MYR_MAX_RANGES]);
/* Takes the first runs of members in [first, end) as they are, as many as fit, and returns how many. */
uint32_t myr_take_runs(myr_bitset *rows, uint32_t first, uint32_t end, myr_range runs[MYR_MAX_RANGES]);
