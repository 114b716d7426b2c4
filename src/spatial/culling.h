/* Computing views. */
#pragma once

#include "spatial/subsets.h"

/* The cameras have been checked. With several, the view has what any of them sees, in the order of the first. */
typedef struct myr_view_request {
    const myr_camera *cameras;
    uint32_t camera_count;
    bool blended;
    myr_subset *subset; /* NULL: all instances, in subsets or not */
} myr_view_request;

/* Sets `inputs` to all that the requested view depends on, and returns whether that changed them. */
bool myr_view_inputs_update(myr_view_inputs *inputs, myr_mesh *mesh, const myr_view_request *request);
/* The first camera's view, which is computed again only if its inputs have changed. The view lasts until the mesh or
 * its pool next changes. */
myr_status myr_mesh_update_view(myr_mesh *mesh, const myr_view_request *request, myr_view **view);
