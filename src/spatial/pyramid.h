/* Bounds that cost only as much as has changed: leaves of neighbouring rows under sixteen-way nodes, each computed
 * when it is asked for and kept until one of its rows changes. A row is an instance, or a whole chunk. */
#pragma once

#include "base/bitset.h"
#include "kernels/cull.h"

typedef struct myr_pyramid_node {
    myr_extent extent;
    float center[3], reach; /* no sphere under the node reaches farther from this centre */
    bool extent_known, reach_known;
} myr_pyramid_node;

/* Zeroed is empty. With few rows, or without memory for more nodes, the root is the only leaf. */
typedef struct myr_pyramid {
    myr_pyramid_node root;
    myr_pyramid_node *nodes;  /* those below the root, a level at a time */
    uint16_t depth;           /* of the leaves */
    uint16_t leaf_bits;       /* a leaf has two to this power of rows */
    uint32_t count, capacity; /* rows: those in use, and those that `nodes` was made for */
} myr_pyramid;

/* Grows `extent` around the rows in [first, end). */
typedef void myr_enclose_rows(const void *source, uint32_t first, uint32_t end, myr_extent *extent);
/* As myr_reach, of the rows in [first, end). */
typedef float myr_reach_of_rows(const void *source, uint32_t first, uint32_t end, const float center[3]);

/* Gives an empty pyramid a leaf for each of `count` rows, which are several. */
myr_status myr_pyramid_create(myr_pyramid *pyramid, uint32_t count);
void myr_pyramid_destroy(myr_pyramid *pyramid);
/* Needs a pyramid with nodes. */
void myr_pyramid_forget_leaf(myr_pyramid *pyramid, uint32_t leaf);
/* Takes on a block's count and capacity, in leaves of 256 rows, and forgets what it knew of the changed ones. */
void myr_pyramid_update(myr_pyramid *pyramid, uint32_t count, uint32_t capacity, const myr_bitset *changed);
const myr_extent *myr_pyramid_extent(myr_pyramid *pyramid, myr_enclose_rows *enclose, const void *source);
/* The first row from `from` on whose leaf touches the volume, or MYR_NONE. It follows myr_pyramid_extent. */
uint32_t myr_pyramid_next(myr_pyramid *pyramid, const myr_volume *volume, uint32_t from);
/* Exactly the greater of `least` and the reach of all the rows. */
float myr_pyramid_reach(myr_pyramid *pyramid, myr_reach_of_rows *reach, const void *source, const float center[3],
                        float least);
