/* What shaders need to animate a pool's instances: the texture of its skeletons and poses, and four texels for each
 * row.
 *
 *   0  the start on the clock (steps, seconds), and from then on the weight and its rate
 *   1  the current and the previous action's cycles in a step of the clock, the skeleton's address, texels in a frame
 *   2  the current action: its first frame's address, its intervals, its cycles at the start, its cycles in a second
 *   3  the same of the previous action
 *
 * Of the cycles in a step only the fraction counts. It is a whole number of 2^-24, which a shader multiplies exactly
 * however long the clip has played. It is -1 for an action that does not loop. */
#pragma once

#include "pool/playback_column.h"

enum { MYR_PLAYBACK_TEXELS = 4, MYR_CYCLE_BITS = 24 };

typedef struct myr_animation_state {
    const myr_animations *animations; /* NULL if no model has had a skeleton */
    uint32_t texel_count;
    double last_serial;
    myr_clock clock;
} myr_animation_state;

myr_animation_state myr_pool_animation_state(const myr_pool *pool);
void myr_pool_write_playback_texels(const myr_pool *pool, uint32_t first, uint32_t end, float *texels);
