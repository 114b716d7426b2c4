/* Joins changed rows into ranges to upload, by weighing calls against bytes. Either the ranges are few, or they cover
 * at most twice the rows that changed. */
#pragma once

#include "base/bitset.h"

/* The narrowest gap that is worth another call, among the members under `end`. */
uint32_t myr_upload_gap(const myr_bitset *rows, uint32_t end);
/* The first range in [from, end) that bridges all narrower gaps; an empty one at `end` if there is none. */
myr_range myr_next_upload(const myr_bitset *rows, uint32_t from, uint32_t end, uint32_t gap);
