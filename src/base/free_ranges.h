/* Hands out stretches of an array that may grow, and uses those that come back again. It holds none of the items. */
#pragma once

#include "base/memory.h"

typedef struct myr_free_ranges {
    MYR_ARRAY(myr_range) gaps; /* in rising order; none touches another, or `end` */
    uint32_t end;              /* all from here on is free, so the array needs this many items */
    uint32_t taken;            /* ranges */
} myr_free_ranges;

/* Makes a copy of `source`, or with NULL an empty one. */
myr_status myr_free_ranges_create(const myr_free_ranges *source, myr_free_ranges **ranges);
void myr_free_ranges_destroy(myr_free_ranges *ranges);
/* Whether `count` items can be taken without `end` passing `limit`. */
bool myr_free_ranges_fit(const myr_free_ranges *ranges, uint32_t count, uint32_t limit);
/* Takes the smallest gap that is large enough, or else moves `end`. */
myr_status myr_free_ranges_take(myr_free_ranges *ranges, uint32_t count, uint32_t *first);
/* Gives back exactly what one call took. */
void myr_free_ranges_give(myr_free_ranges *ranges, uint32_t first, uint32_t count);
