/* Instances that a GPU keeps and culls by itself, and that a renderer draws in place of a mesh's pool. */
#pragma once

#include "render/instance_buffers.h"
#include "spatial/mesh.h"

/* The arguments of one indexed indirect draw. */
enum { MYR_INDIRECT_BYTES = 20 };

/* Two lists of rows, each as long as the buffers, and the arguments of an indirect draw for each. The second holds
 * the mirrored instances, which wind the other way. */
typedef struct myr_culled {
    myr_instance_buffers *buffers; /* NULL if there is nothing to draw */
    myr_resource *lists, *arguments;
    uint32_t last_known_count;
} myr_culled;

/* A cache of the mesh, whose owner is the renderer's `indirect_sources`. */
typedef struct myr_indirect_source {
    myr_cache cache;
    myr_culled (*cull)(struct myr_indirect_source *source, const myr_camera *camera);
} myr_indirect_source;
