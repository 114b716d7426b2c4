/* The instances of a pool without chunks as texels of four floats, for a renderer that keeps them all in one texture.
 * A row has the three rows of its matrix, then its colour and opacity, then a texel for each attribute. */
#pragma once

#include "pool/pool.h"

enum { MYR_COLOR_TEXEL = 3, MYR_FIRST_ATTRIBUTE_TEXEL = 4 };

/* Follows the rows that one such texture lacks. */
typedef struct myr_texel_tracker myr_texel_tracker;

myr_status myr_texel_tracker_create(myr_texel_tracker **tracker);
/* The same for the rows of playback_texels.h. */
myr_status myr_playback_tracker_create(myr_texel_tracker **tracker);
void myr_texel_tracker_destroy(myr_texel_tracker *tracker);
/* The rows in use that have changed since the last call, which was for the same pool. The first call gives all. */
myr_status myr_texel_tracker_take_changes(myr_texel_tracker *tracker, myr_pool *pool, myr_range ranges[MYR_MAX_RANGES],
                                          uint32_t *range_count);
void myr_pool_write_texels(const myr_pool *pool, uint32_t first, uint32_t end, float *texels);
