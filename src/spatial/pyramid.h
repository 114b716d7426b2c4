/* Bounds of a block's rows that cost only as much as has changed: leaves of 256 neighbouring rows under sixteen-way
 * nodes, each computed when it is asked for and kept until one of its rows changes. */
#pragma once

#include "base/bitset.h"
#include "kernels/bounds.h"

typedef struct myr_pyramid_node {
    myr_extent extent;
    float center[3], reach; /* no sphere under the node reaches farther from this centre */
    bool extent_known, reach_known;
} myr_pyramid_node;

/* Zeroed is empty. With few rows, or without memory for more nodes, the root is the only leaf. */
typedef struct myr_pyramid {
    myr_pyramid_node root;
    myr_pyramid_node *nodes;  /* those below the root, a level at a time */
    uint32_t depth;           /* of the leaves */
    uint32_t count, capacity; /* rows: those in use, and those that `nodes` was made for */
} myr_pyramid;

/* Grows `extent` around the rows in [first, end). */
typedef void myr_enclose_rows(const void *source, uint32_t first, uint32_t end, myr_extent *extent);

void myr_pyramid_destroy(myr_pyramid *pyramid);
/* Takes on the block's count and capacity, and forgets what it knew of the changed rows. */
void myr_pyramid_update(myr_pyramid *pyramid, uint32_t count, uint32_t capacity, const myr_bitset *changed);
const myr_extent *myr_pyramid_extent(myr_pyramid *pyramid, myr_enclose_rows *enclose, const void *source);
/* Exactly the greater of `least` and myr_reach of all the rows' spheres. */
float myr_pyramid_reach(myr_pyramid *pyramid, const float *spheres, const float center[3], float least);
/* At least myr_reach of all the rows' spheres, without reading any. */
float myr_pyramid_reach_limit(const myr_pyramid *pyramid, const float center[3]);
