#include "spatial/triangles.h"

#include "base/doubles.h"

/* A cut adds at most one corner to a convex polygon. The rest is for polygons that rounding has dented. */
enum { MOST_CORNERS = 32 };

/* Relative to the numbers involved. Without it, a box with no thickness would miss the triangles that cross it. */
static const double TOLERANCE = 1e-14;

typedef struct polygon {
    double corners[MOST_CORNERS][3];
    int count;
} polygon;

/* Sutherland and Hodgman's step: the part of `from` that is not behind the plane. */
static void clip(const polygon *from, const double plane[4], double reach, polygon *to) {
    double heights[MOST_CORNERS], offset = plane[3] + TOLERANCE * (fabs(plane[3]) + reach * myr_length(plane));
    for (int i = 0; i < from->count; i++) heights[i] = myr_dot(plane, from->corners[i]) + offset;
    to->count = 0;
    for (int i = 0; i < from->count && to->count + 2 <= MOST_CORNERS; i++) {
        int next = (i + 1) % from->count;
        const double *a = from->corners[i], *b = from->corners[next];
        if (heights[i] >= 0) memcpy(to->corners[to->count++], a, sizeof *to->corners);
        if ((heights[i] >= 0) == (heights[next] >= 0)) continue;
        double share = heights[i] / (heights[i] - heights[next]), *crossing = to->corners[to->count++];
        for (int axis = 0; axis < 3; axis++) crossing[axis] = a[axis] + (b[axis] - a[axis]) * share;
    }
}

/* Cuts the triangle down to its part inside. */
static bool touches_convex(polygon *triangle, const myr_convex *convex, double reach) {
    polygon spare;
    for (int i = 0; i < MYR_VOLUME_PLANES && triangle->count; i += 2) {
        clip(triangle, convex->planes[i], reach, &spare);
        clip(&spare, convex->planes[i + 1], reach, triangle);
    }
    return triangle->count;
}

/* These two measure from the origin. */
static double distance_to_segment(const double a[3], const double b[3]) {
    double along[3], nearest[3];
    myr_subtract(b, a, along);
    double square = myr_dot(along, along), share = square > 0 ? fmin(fmax(-myr_dot(a, along) / square, 0), 1) : 0;
    for (int axis = 0; axis < 3; axis++) nearest[axis] = a[axis] + along[axis] * share;
    return myr_length(nearest);
}

static double distance_to_triangle(double corners[3][3]) {
    double edges[3][3], normal[3], outward[3], distance = INFINITY;
    for (int i = 0; i < 3; i++) myr_subtract(corners[(i + 1) % 3], corners[i], edges[i]);
    myr_cross(edges[0], edges[1], normal);
    /* The normal of a triangle that has shrunk to a line is all rounding, and so may one of its edges be. */
    bool over_face = myr_length(normal) > 1e-9 * (myr_dot(edges[0], edges[0]) + myr_dot(edges[1], edges[1]));
    for (int i = 0; i < 3; i++) {
        myr_cross(edges[i], normal, outward);
        over_face &= myr_dot(outward, corners[i]) >= 0;
        distance = fmin(distance, distance_to_segment(corners[i], corners[(i + 1) % 3]));
    }
    return over_face ? fabs(myr_dot(normal, corners[0])) / myr_length(normal) : distance;
}

static bool touches_sphere(polygon *triangle, const myr_sphere *sphere, double reach) {
    for (int i = 0; i < 3; i++) myr_subtract(triangle->corners[i], sphere->center, triangle->corners[i]);
    return distance_to_triangle(triangle->corners) <= sphere->radius + TOLERANCE * reach;
}

static bool triangle_touches(const myr_geometry *geometry, uint32_t triangle, const double matrix[16],
                             const myr_convex *convex, const myr_sphere *sphere) {
    /* One vertex three times over is how a triangle is left out without renumbering the others. */
    const uint32_t *indices = geometry->indices + (size_t)triangle * 3;
    if (indices[0] == indices[1] && indices[1] == indices[2]) return false;
    polygon placed;
    double reach = 0;
    placed.count = 3;
    for (uint32_t i = 0; i < 3; i++) {
        double *corner = placed.corners[i];
        myr_widen(myr_geometry_corner(geometry, triangle, i)->position, 3, corner);
        myr_transform(matrix, corner, 1, corner);
        reach = fmax(reach, fabs(corner[0]) + fabs(corner[1]) + fabs(corner[2]));
    }
    return sphere ? touches_sphere(&placed, sphere, reach) : touches_convex(&placed, convex, reach);
}

myr_status myr_geometry_touches(myr_geometry *geometry, myr_range triangles, const double matrix[16],
                                const myr_convex *convex, const myr_sphere *sphere, bool *touches) {
    /* Most instances of a selection lie wholly inside it, and then any triangle tells. */
    *touches = triangles.first < triangles.end && triangle_touches(geometry, triangles.first, matrix, convex, sphere);
    if (*touches) return MYR_OK;
    myr_volume volume = myr_volume_of_convex(convex, matrix);
    MYR_TRY(myr_geometry_search(geometry, &volume));
    MYR_EACH_ROW(triangle, &geometry->candidate_triangles, triangles.first + 1, triangles.end) {
        *touches = triangle_touches(geometry, triangle, matrix, convex, sphere);
        if (*touches) break;
    }
    myr_bitset_clear(&geometry->candidate_triangles);
    return MYR_OK;
}
