#include "overlap.h"

#include "base/doubles.h"

static void project(const double (*points)[3], int count, const double axis[3], double ends[2]) {
    ends[0] = ends[1] = myr_dot(points[0], axis);
    for (int i = 1; i < count; i++) {
        double along = myr_dot(points[i], axis);
        if (along < ends[0]) ends[0] = along;
        if (along > ends[1]) ends[1] = along;
    }
}

/* Along the axis that is square to both edges. */
static double gap_across(const triangle *t, const hexahedron *volume, const double a[3], const double b[3]) {
    double axis[3], own[2], other[2];
    myr_cross(a, b, axis);
    if (!myr_normalize(axis)) return -INFINITY;
    project(t->corners, 3, axis, own);
    project(volume->corners, 8, axis, other);
    return fmax(own[0] - other[1], other[0] - own[1]);
}

double gap_to_hexahedron(const triangle *t, const hexahedron *volume) {
    /* The six directions of a frustum's edges, and for each face two of those. */
    static const int ends[6][2] = {{0, 1}, {0, 2}, {0, 4}, {1, 5}, {2, 6}, {3, 7}};
    static const int faces[5][2] = {{0, 1}, {0, 2}, {0, 4}, {1, 2}, {1, 3}};
    double edges[6][3], sides[3][3], gap = -INFINITY;
    for (int i = 0; i < 6; i++) myr_subtract(volume->corners[ends[i][1]], volume->corners[ends[i][0]], edges[i]);
    for (int i = 0; i < 5; i++) gap = fmax(gap, gap_across(t, volume, edges[faces[i][0]], edges[faces[i][1]]));
    if (gap > 1) return gap;
    for (int i = 0; i < 3; i++) myr_subtract(t->corners[(i + 1) % 3], t->corners[i], sides[i]);
    for (int i = 0; i < 18; i++) gap = fmax(gap, gap_across(t, volume, edges[i / 3], sides[i % 3]));
    return fmax(gap, gap_across(t, volume, sides[0], sides[1]));
}

/* To the point a + u * ab + v * ac, if that is in the triangle. */
static double distance_at(const double to_point[3], const double ab[3], const double ac[3], double u, double v) {
    double offset[3];
    for (int i = 0; i < 3; i++) offset[i] = to_point[i] - u * ab[i] - v * ac[i];
    return u >= 0 && v >= 0 && u + v <= 1 ? myr_length(offset) : INFINITY;
}

/* The nearest point is a corner, or the least-squares solution on an edge or on the face. */
double gap_to_sphere(const triangle *t, const myr_sphere *sphere) {
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        double ab[3], ac[3], p[3];
        myr_subtract(t->corners[(i + 1) % 3], t->corners[i], ab);
        myr_subtract(t->corners[(i + 2) % 3], t->corners[i], ac);
        myr_subtract(sphere->center, t->corners[i], p);
        double bb = myr_dot(ab, ab), bc = myr_dot(ab, ac), cc = myr_dot(ac, ac), determinant = bb * cc - bc * bc;
        double pb = myr_dot(p, ab), pc = myr_dot(p, ac);
        least = fmin(least, myr_length(p));
        if (bb > 0) least = fmin(least, distance_at(p, ab, ac, pb / bb, 0));
        if (determinant > 0)
            least = fmin(least,
                         distance_at(p, ab, ac, (pb * cc - pc * bc) / determinant, (pc * bb - pb * bc) / determinant));
    }
    return least - sphere->radius;
}
