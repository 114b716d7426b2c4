/* Which blocks of a mesh a volume may touch, so that a search need not visit every chunk. */
#pragma once

#include "spatial/mesh.h"

/* Grows `extent` around the spheres of the block's instances, which it first brings up to date. */
myr_status myr_mesh_enclose_block(myr_mesh *mesh, myr_block *block, myr_extent *extent);

/* Brings up to date the bounds by which myr_mesh_next_block skips chunks. */
myr_status myr_mesh_start_search(myr_mesh *mesh);
/* The blocks that may have an instance in the volume, in the pool's order: pass NULL for the first. Ends with NULL.
 * With a NULL volume, all blocks; that needs no myr_mesh_start_search. */
myr_block *myr_mesh_next_block(myr_mesh *mesh, const myr_volume *volume, const myr_block *block);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define MYR_EACH_BLOCK_IN(block, mesh, volume) \
    for (myr_block *block = NULL; (block = myr_mesh_next_block(mesh, volume, block));)
/* NOLINTEND(bugprone-macro-parentheses) */
