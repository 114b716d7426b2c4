/* Drawing the last frame again. The GPU still holds its data, since uploads happen only while rendering; what has been
 * freed since is left out. */
#pragma once

#include "render/renderer.h"

/* Clears a target of the frame's size, and draws the frame into it. */
myr_status myr_replay_frame(myr_renderer *renderer, myr_resource *target);
/* Draws one pixel of the frame into the renderer's `pick_target`, with a number for each row as its colour. */
myr_status myr_replay_pixel(myr_renderer *renderer, uint32_t x, uint32_t y);
/* Ends a replay that is to be read, and returns its final status. Checking memory waits for the GPU, so after a success
 * that is left to the reading. */
myr_status myr_end_replay(myr_renderer *renderer, myr_status status);
