/* A view as ranges, each of which is one draw: instances of one level that lie in one set of buffers. */
#pragma once

#include "gpu/diffed_buffer.h"
#include "render/gpu_mesh.h"

typedef struct myr_draw_range {
    myr_instance_buffers *buffers;
    uint32_t level;
    uint32_t first, count; /* in the list if there is one, otherwise in the buffers */
} myr_draw_range;

typedef struct myr_draw_ranges {
    myr_cache cache;
    MYR_ARRAY(myr_draw_range) array;
    myr_diffed_buffer list; /* rows of the buffers; all that a moving camera uploads */
    uint32_t instance_count;
    uint32_t view_version, epoch;
} myr_draw_ranges;

/* Finds the view's ranges, or computes them and uploads their list. Its blocks must have been uploaded. */
myr_status myr_draw_ranges_update(myr_gpu_mesh *gpu_mesh, myr_view *view, myr_draw_ranges **ranges);
