/* The backends. They need Emscripten. */
#pragma once

#include "gpu/gpu.h"

struct WGPUDeviceImpl;
struct WGPUSurfaceImpl;

/* How a guest on WebGL2 shares the state. Its context must note what each call changes, since C cannot name the
 * host's objects. */
typedef struct myr_gl_host {
    void (*prepare_pass)(void *user, bool reversed); /* sets the state that C cannot reach */
    void (*restore_state)(void *user);
    void *user;
} myr_gl_host;

/* With a host, or without a surface, it is a guest. */
myr_status myr_gpu_create_webgl2(uintptr_t context, bool antialias, const myr_gl_host *host, myr_gpu **gpu);
myr_status myr_gpu_create_webgpu(struct WGPUDeviceImpl *device, struct WGPUSurfaceImpl *surface, bool antialias,
                                 myr_gpu **gpu);
