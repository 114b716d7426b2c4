/* Many geometries in one vertex buffer and one index buffer, so that draws of different ones need no rebinding. */
#pragma once

#include "base/free_ranges.h"
#include "gpu/resources.h"
#include "spatial/geometry.h"

/* Zeroed is empty. It must not be moved. */
typedef struct myr_geometry_buffers {
    myr_resource *vertices, *indices;
    myr_free_ranges *vertex_ranges, *index_ranges;
    myr_list copies; /* where each geometry is */
} myr_geometry_buffers;

/* Makes the buffers hold these geometries and no others, uploading only those that they lack. The array may have NULLs
 * and repeats. `first_indices` receives where the indices of each start. */
myr_status myr_geometry_buffers_update(myr_geometry_buffers *buffers, myr_gpu *gpu, myr_geometry *const *geometries,
                                       uint32_t count, uint32_t *first_indices);
void myr_geometry_buffers_destroy(myr_geometry_buffers *buffers);
