/* Which spheres and boxes touch a volume. Spheres are as in bounds.h; only shown ones ever touch. */
#pragma once

#include "kernels/bounds.h"

#include <stdint.h>

enum { MYR_VOLUME_PLANES = 6 };

typedef enum myr_volume_kind { MYR_VOLUME_CONVEX, MYR_VOLUME_RAY } myr_volume_kind;

typedef struct myr_volume {
    myr_volume_kind kind;
    /* Convex: a sphere touches when dot(plane.xyz, centre) + plane.w >= -radius for every plane. No normal is
     * longer than 1. */
    float planes[MYR_VOLUME_PLANES][4];
    /* Ray: the points origin + t * direction, for t from 0 to `length`, thickened by `margin`. The direction
     * has unit length. */
    float origin[3], direction[3], length, margin;
} myr_volume;

/* Four boxes, an axis in each row. An unused lane holds the empty extent. */
typedef struct myr_box_quad {
    float min[3][4], max[3][4];
} myr_box_quad;

/* A volume, with what every test of boxes against it would otherwise work out again. */
typedef struct myr_box_test {
    const myr_volume *volume;
    float shortfalls[MYR_VOLUME_PLANES]; /* of each normal's length from 1 */
    float inverse_direction[3];
} myr_box_test;

/* In a set of planes, plane i is bit 4 * i, so that the sets of four boxes interleave in one word. */
enum { MYR_ALL_PLANES = 0x111111 };

typedef struct myr_box_verdict {
    uint32_t touching; /* a bit for each box that may hold a touching sphere */
    uint32_t cutting;  /* for myr_cutting_planes */
} myr_box_verdict;

/* The planes that a touching box's spheres may still fail. With none, they all touch. For a ray there is always one. */
static inline uint32_t myr_cutting_planes(myr_box_verdict verdict, uint32_t lane) {
    return verdict.cutting >> lane & MYR_ALL_PLANES;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define MYR_EACH_PLANE(plane, set)                                                                                     \
    for (uint32_t plane##_rest = (set), plane; plane##_rest && (plane = (uint32_t)__builtin_ctz(plane##_rest) / 4, 1); \
         plane##_rest &= plane##_rest - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A bit for each of up to 64 spheres. */
uint64_t myr_cull_spheres(const myr_volume *volume, const float *spheres, size_t count);
uint64_t myr_cull_spheres_scalar(const myr_volume *volume, const float *spheres, size_t count);

myr_box_test myr_box_test_of(const myr_volume *volume);
/* The boxes are known to lie inside the planes that are not in `planes`. */
myr_box_verdict myr_cull_boxes(const myr_box_test *test, uint32_t planes, const myr_box_quad *boxes);
bool myr_volume_touches_extent(const myr_volume *volume, const myr_extent *extent);

static inline void myr_box_quad_set(myr_box_quad *boxes, uint32_t lane, const myr_extent *extent) {
    for (int axis = 0; axis < 3; axis++) {
        boxes->min[axis][lane] = extent->min[axis];
        boxes->max[axis][lane] = extent->max[axis];
    }
}

static inline myr_extent myr_box_quad_get(const myr_box_quad *boxes, uint32_t lane) {
    return (myr_extent){{boxes->min[0][lane], boxes->min[1][lane], boxes->min[2][lane]},
                        {boxes->max[0][lane], boxes->max[1][lane], boxes->max[2][lane]}};
}
