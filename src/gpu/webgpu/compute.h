/* Compute pipelines: the entry points of one program, over one group of storage buffers. */
#pragma once

#include "gpu/webgpu/wgpu.h"

/* Every device allows this many storage buffers in a stage. */
enum { MYR_COMPUTE_BINDINGS = 8, MYR_MAX_ENTRY_POINTS = 8 };

/* Zeroed is not created. */
typedef struct myr_compute {
    myr_wgpu *wgpu;
    WGPUBindGroupLayout group_layout;
    WGPUComputePipeline pipelines[MYR_MAX_ENTRY_POINTS];
    uint32_t count;
} myr_compute;

/* The first `read_only` bindings are not written. A pipeline that cannot be made fails the program, later. */
void myr_compute_create(myr_compute *compute, const myr_resource *program, const char *const *entry_points,
                        uint32_t count, uint32_t read_only);
void myr_compute_destroy(myr_compute *compute);
/* Runs each entry point in turn with its number of workgroups, unless that is 0, and submits the pass. */
void myr_compute_dispatch(const myr_compute *compute, const myr_resource *const buffers[MYR_COMPUTE_BINDINGS],
                          const uint32_t *workgroups);
