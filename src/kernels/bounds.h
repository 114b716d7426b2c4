/* Bounds of instances. A sphere is four floats: centre and radius. Its radius is NaN for a row that holds no
 * usable instance, and carries a minus sign for a hidden one. A box is a minimum and a maximum, as in cglm. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct myr_extent {
    float min[3], max[3];
} myr_extent;

#define MYR_EMPTY_EXTENT ((myr_extent){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline void myr_extent_add(myr_extent *extent, const myr_extent *other) {
    for (int axis = 0; axis < 3; axis++) {
        if (other->min[axis] < extent->min[axis]) extent->min[axis] = other->min[axis];
        if (other->max[axis] > extent->max[axis]) extent->max[axis] = other->max[axis];
    }
}

static inline bool myr_sphere_is_shown(const float sphere[4]) {
    return !isnan(sphere[3]) && !signbit(sphere[3]);
}

/* The sphere `shape` under each matrix, large enough under shear too. */
void myr_transform_spheres(const float *matrices, size_t count, const float shape[4], float *spheres);
void myr_transform_spheres_scalar(const float *matrices, size_t count, const float shape[4], float *spheres);

/* Grows `extent` around the box `shape` under each finite matrix. */
void myr_enclose_boxes(const float *matrices, size_t count, const myr_extent *shape, myr_extent *extent);
void myr_enclose_boxes_scalar(const float *matrices, size_t count, const myr_extent *shape, myr_extent *extent);

/* Grows `extent` around the spheres, hidden ones included. */
void myr_enclose_spheres(const float *spheres, size_t count, myr_extent *extent);
void myr_enclose_spheres_scalar(const float *spheres, size_t count, myr_extent *extent);

/* How far the spheres reach from `center`, or -1 if there are none. */
float myr_reach(const float *spheres, size_t count, const float center[3]);
float myr_reach_scalar(const float *spheres, size_t count, const float center[3]);
