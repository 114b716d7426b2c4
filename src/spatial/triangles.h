/* Whether a geometry's triangles touch a volume. The tests are in doubles and in world space, so they hold under any
 * matrix, one that flattens included. */
#pragma once

#include "spatial/geometry.h"
#include "spatial/volumes.h"

/* The volume is `sphere`, which lies in `convex`, or with NULL `convex` itself. `matrix` places the geometry. */
myr_status myr_geometry_touches(myr_geometry *geometry, myr_range triangles, const double matrix[16],
                                const myr_convex *convex, const myr_sphere *sphere, bool *touches);
