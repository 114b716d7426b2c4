/* The bounding sphere of each instance in a block, kept up to date from the change feed. */
#pragma once

#include "pool/feed.h"
#include "pool/pool.h"
#include "spatial/pyramid.h"

/* The columns that a sphere depends on. */
#define MYR_SPHERE_COLUMNS (MYR_COLUMN_BIT(MYR_COLUMN_MATRIX) | MYR_COLUMN_BIT(MYR_COLUMN_VISIBLE))

typedef struct myr_spheres {
    myr_feed feed;
    float *values; /* four floats a row, as in kernels/bounds.h */
    uint32_t count, capacity;
    uint32_t pool_version; /* at the last update */
    uint32_t version;      /* moves with each update that finds a change */
    bool current;
    bool has_mirrored; /* in a pool with models: a row has been mirrored since these were made */
    myr_pyramid pyramid;
} myr_spheres;

/* Finds or creates the block's spheres among those of `owner`, and brings them up to date. `shape` is the sphere of
 * one untransformed instance, and must be the same on each call. With models, it is the unit sphere. */
myr_status myr_spheres_update(myr_list *owner, const myr_pool *pool, myr_block *block, const float shape[4],
                              myr_spheres **spheres);
/* The box around the spheres, which is computed where they have changed. */
const myr_extent *myr_spheres_enclose(myr_spheres *spheres);
/* The greater of `least` and myr_reach of the spheres. */
float myr_spheres_reach(myr_spheres *spheres, const float center[3], float least);
/* For an updated feed of MYR_SPHERE_COLUMNS whose consumer knows the first `known` rows: the rows below the block's
 * count whose spheres are new to it. The consumer clears the set. */
myr_bitset *myr_collect_changed_spheres(myr_feed *feed, uint32_t known);

static inline const float *myr_sphere_at(const myr_spheres *spheres, uint32_t row) {
    return spheres->values + (size_t)row * 4;
}
