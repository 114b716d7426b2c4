/* Sixteen spheres in one cache line: each in four bytes, counted in steps of a grid over the box around them all.
 * That is close enough to decide nearly all of them against a convex volume. */
#pragma once

#include "kernels/cull.h"

enum { MYR_PACKED_SPHERES = 16 };

typedef struct myr_packed_spheres {
    uint32_t words[MYR_PACKED_SPHERES];
} myr_packed_spheres;

/* A bit for each sphere. Those in neither set surely miss. */
typedef struct myr_packed_verdict {
    uint32_t touching, uncertain;
} myr_packed_verdict;

/* `box` is around the shown spheres. The verdicts on the others mean nothing. */
void myr_pack_spheres(const float *spheres, const myr_extent *box, myr_packed_spheres *packed);
/* `box` is the one that they were packed with. Only the planes in `planes` are tested. */
myr_packed_verdict myr_cull_packed(const myr_volume *convex, uint32_t planes, const myr_extent *box,
                                   const myr_packed_spheres *packed);
