/* The bounds of a whole mesh, computed when asked for and kept until an instance changes. */
#pragma once

#include "spatial/mesh.h"

myr_sphere myr_sphere_around(const myr_extent *extent);
/* A sphere around the instances of `block`, or with NULL around all. Looser than the mesh's, and cheaper. */
myr_status myr_mesh_loose_sphere(myr_mesh *mesh, myr_block *block, myr_sphere *sphere);

/* Brings up to date the bounds by which myr_mesh_next_block skips chunks. */
myr_status myr_mesh_start_search(myr_mesh *mesh);
/* The blocks that may have an instance in the volume, in the pool's order: pass NULL for the first. Ends with NULL.
 * With a NULL volume, all blocks; that needs no myr_mesh_start_search. */
myr_block *myr_mesh_next_block(myr_mesh *mesh, const myr_volume *volume, const myr_block *block);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define MYR_EACH_BLOCK_IN(block, mesh, volume) \
    for (myr_block *block = NULL; (block = myr_mesh_next_block(mesh, volume, block));)
/* NOLINTEND(bugprone-macro-parentheses) */
