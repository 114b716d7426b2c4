#pragma once

#include "gpu/gpu.h"

/* myr_renderer_compile, with the formats of `host` for a guest. Any other renderer takes NULL. */
void myr_renderer_compile_for(myr_renderer *renderer, const myr_render_item *items, uint32_t count,
                              const myr_camera *camera, const myr_host_target *host, myr_compile_callback callback,
                              void *user);
