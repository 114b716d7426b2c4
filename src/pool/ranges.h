/* Changed rows as ranges to upload. */
#pragma once

#include "base/bitset.h"

/* The first run of members in [from, end); an empty one at `end` if there is none. */
static inline myr_range myr_next_run(const myr_bitset *rows, uint32_t from, uint32_t end) {
    uint32_t first = myr_bitset_next(rows, from);
    return first < end ? (myr_range){first, myr_bitset_next_absent(rows, first, end)} : (myr_range){end, end};
}

/* Class k has the gaps from 2^k rows up to twice that. */
static inline uint32_t myr_size_class(uint32_t gap) {
    return 31 - (uint32_t)__builtin_clz(gap);
}

/* Removes the members in [first, end) and covers them with at most MYR_MAX_RANGES ranges, exactly if so many
 * will do, and otherwise by bridging the smallest gaps. More would cost more in calls than they save in bytes.
 * Returns the number of ranges. This is for callers with an array of that size; the built-in renderer has no limit, and
 * uses render/upload_ranges.h. */
uint32_t myr_take_ranges(myr_bitset *rows, uint32_t first, uint32_t end, myr_range ranges[MYR_MAX_RANGES]);
/* Takes the first runs of members in [first, end) as they are, as many as fit, and returns how many. */
uint32_t myr_take_runs(myr_bitset *rows, uint32_t first, uint32_t end, myr_range runs[MYR_MAX_RANGES]);
