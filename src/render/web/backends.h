#pragma once

#include "gpu/backends.h"

/* A guest on WebGPU is myr_renderer_create_webgpu without a surface. */
myr_status myr_renderer_create_webgl2_guest(uintptr_t context, const myr_gl_host *host, myr_renderer **renderer);
