/* A tree over spheres: leaves of sixteen in Hilbert order, under implicit four-way nodes. It holds row numbers,
 * which cost ten bytes a row with the nodes. Convex volumes cut many leaves, so for them it also keeps packed copies
 * of the spheres, at four bytes more. */
#pragma once

#include "base/bitset.h"
#include "kernels/packed.h"

enum { MYR_LEAF_ROWS = MYR_PACKED_SPHERES, MYR_TREE_LEVELS = 16 };

/* Zeroed is not built. */
typedef struct myr_tree {
    uint32_t *rows;   /* by place; MYR_NONE where a row has left */
    uint32_t *places; /* by row; MYR_NONE for a row that is not in the tree */
    myr_box_quad *nodes;
    myr_packed_spheres *packed; /* by leaf; NULL until a convex search */
    myr_bitset packed_leaves;   /* those whose copies are up to date */
    uint32_t row_count, leaf_count, level_count;
    uint32_t level_starts[MYR_TREE_LEVELS]; /* level 0 holds the leaves' boxes */
    float leaf_growth;                      /* the leaves' relative growth since the build, summed */
} myr_tree;

/* Takes in the shown spheres. */
myr_status myr_tree_build(myr_tree *tree, const float *spheres, uint32_t count);
void myr_tree_destroy(myr_tree *tree);
/* Grows the row's leaf around its new sphere if that takes only a little, and otherwise removes the row. Returns
 * whether the row is in the tree afterwards. */
bool myr_tree_refit(myr_tree *tree, uint32_t row, const float sphere[4]);
void myr_tree_remove(myr_tree *tree, uint32_t row);
/* Brings the leaf's packed copy up to date. `packed` must be there. */
void myr_tree_pack_leaf(myr_tree *tree, uint32_t leaf, const float *spheres);
bool myr_tree_is_valid(const myr_tree *tree, const float *spheres);

/* The node that holds an item's box. At level 0 the items are the leaves. */
static inline myr_box_quad *myr_tree_node(const myr_tree *tree, uint32_t level, uint32_t item) {
    return &tree->nodes[tree->level_starts[level] + item / 4];
}

static inline myr_extent myr_tree_box(const myr_tree *tree, uint32_t level, uint32_t item) {
    return myr_box_quad_get(myr_tree_node(tree, level, item), item % 4);
}

static inline const uint32_t *myr_tree_leaf_rows(const myr_tree *tree, uint32_t leaf) {
    return tree->rows + (size_t)leaf * MYR_LEAF_ROWS;
}
