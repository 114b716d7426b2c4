/* Which rows of a tree touch a volume. */
#pragma once

#include "spatial/tree.h"

/* Adds to `found` the rows whose spheres touch the volume, of those in the tree and in `others`. */
void myr_tree_search(myr_tree *tree, const myr_bitset *others, const float *spheres, const myr_volume *volume,
                     myr_bitset *found);
/* The same without the spheres, so it adds all rows of the leaves that may touch. */
void myr_tree_search_leaves(myr_tree *tree, const myr_volume *volume, myr_bitset *found);
