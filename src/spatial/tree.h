/* A tree over spheres: leaves of sixteen in Morton order, under implicit four-way nodes. It holds row numbers,
 * not copies of the spheres, and costs ten bytes a row. */
#pragma once

#include "base/bitset.h"
#include "kernels/cull.h"

enum { MYR_LEAF_ROWS = 16, MYR_TREE_LEVELS = 16 };

/* Zeroed is not built. */
typedef struct myr_tree {
    uint32_t *rows;   /* by place; MYR_NONE where a row has left */
    uint32_t *places; /* by row; MYR_NONE for a row that is not in the tree */
    myr_box_quad *nodes;
    uint32_t row_count, leaf_count, level_count;
    uint32_t level_starts[MYR_TREE_LEVELS]; /* level 0 holds the leaves' boxes */
    float wear;                             /* the leaves' relative growth since the build, summed */
} myr_tree;

/* Takes in the shown spheres. */
myr_status myr_tree_build(myr_tree *tree, const float *spheres, uint32_t count);
void myr_tree_destroy(myr_tree *tree);
/* Follows a row's new sphere if its leaf need grow only a little, and otherwise lets the row go. Returns
 * whether the row is in the tree afterwards. */
bool myr_tree_follow(myr_tree *tree, uint32_t row, const float sphere[4]);
void myr_tree_remove(myr_tree *tree, uint32_t row);
/* Adds the rows that surely touch the volume to `found`, and those that may to `candidates`. */
void myr_tree_search(const myr_tree *tree, const myr_volume *volume, myr_bitset *found, myr_bitset *candidates);
bool myr_tree_is_valid(const myr_tree *tree, const float *spheres);
