/* Preparing a frame: culling, uploads and the list of draws. Nothing is drawn here. */
#pragma once

#include "render/renderer.h"

/* Fills the renderer's frame with opaque meshes as they are given, then blended ones from far to near. The arguments
 * have been checked. */
myr_status myr_prepare_frame(myr_renderer *renderer, const myr_render_item *items, uint32_t count,
                             const myr_camera *camera, const myr_host_target *host);
