/* A mirror: a draw list that shows one block row for row, from the block's own memory. Only the matrices are ever
 * copied: to zero those of instances that are hidden or in a subset, which keeps every other in its slot, or to make
 * the column longer. */
#pragma once

#include "spatial/draw_list.h"

/* Read and destroy it like any draw list, but never gather it. It has no indices. */
myr_status myr_mirror_create(myr_mesh *mesh, myr_block *block, myr_columns columns, myr_draw_list **mirror);
/* NULL once the block is gone, or an attribute in `columns` has been added, removed or moved. Make a new one then. */
myr_block *myr_mirror_block(const myr_draw_list *mirror);
/* The matrix column gets at least `min_capacity` rows. */
myr_status myr_mirror_update(myr_draw_list *mirror, uint32_t min_capacity);
