/* The backends. They need Emscripten. */
#pragma once

#include "gpu/gpu.h"

struct WGPUDeviceImpl;
struct WGPUSurfaceImpl;

myr_status myr_gpu_create_webgl2(uintptr_t context, bool antialias, myr_gpu **gpu);
myr_status myr_gpu_create_webgpu(struct WGPUDeviceImpl *device, struct WGPUSurfaceImpl *surface, bool antialias,
                                 myr_gpu **gpu);
