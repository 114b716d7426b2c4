/* The bounds of a whole mesh, computed when asked for and kept until an instance changes. */
#pragma once

#include "spatial/mesh.h"

/* Empty for an empty extent. */
myr_sphere myr_sphere_around(const myr_extent *extent);
/* A sphere around the instances of `block`, or with NULL around all. Looser than the mesh's, and cheaper. */
myr_status myr_mesh_loose_sphere(myr_mesh *mesh, myr_block *block, myr_sphere *sphere);
