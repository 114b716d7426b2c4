#pragma once

#include "gpu/gpu.h"

/* myr_renderer_render, into `host` for a guest. Any other renderer takes NULL. */
myr_status myr_renderer_render_into(myr_renderer *renderer, const myr_render_item *items, uint32_t count,
                                    const myr_camera *camera, const myr_host_target *host);
