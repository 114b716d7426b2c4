/* Preparing the draws of a mesh with models. */
#pragma once

#include "render/renderer.h"

/* Adds to the frame a draw for each of the item's blended materials that is in view, or else for each of the others.
 * `number` is the item's place, and `uniforms` has what the camera and the lights decide. */
myr_status myr_prepare_parts(myr_renderer *renderer, myr_render_item item, uint32_t number, bool blended,
                             const myr_camera *camera, myr_uniforms uniforms);
