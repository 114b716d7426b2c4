/* Computing views. */
#pragma once

#include "spatial/view.h"

/* The camera's view, which is computed again only if the camera or the mesh has changed. `camera` has been checked.
 * The view lasts until the mesh or its pool next changes. */
myr_status myr_mesh_update_view(myr_mesh *mesh, const myr_camera *camera, bool blended, myr_view **view);
