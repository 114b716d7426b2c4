/* Splitting a projection times a view into the two. Each row of the matrix is a plane in the world: those of x and y
 * pass through the middle of the picture, and that of w through the eye. */
#include "base/doubles.h"
#include "spatial/camera.h"

#include <string.h>

/* Rows closer than this angle to depending on each other are taken to do so. */
static const double LEAST_ANGLE = 1e-12;

/* Takes from `v` its part along a unit axis. */
static void remove_part(double v[3], const double axis[3]) {
    double part = myr_dot(v, axis);
    for (int i = 0; i < 3; i++) v[i] -= part * axis[i];
}

/* The point where three planes meet. */
static bool intersect(const double *const planes[3], double point[3]) {
    double m[16] = MYR_IDENTITY;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) m[column * 4 + row] = planes[row][column];
    }
    double volume = myr_length(planes[0]) * myr_length(planes[1]) * myr_length(planes[2]);
    if (!(fabs(myr_determinant(m)) > LEAST_ANGLE * volume) || !myr_invert(m, m)) return false;
    memcpy(point, m + 12, 3 * sizeof *point);
    return true;
}

/* The camera's matrix in the world. Its axes follow the picture's, so if the rows mirror, it does too and the
 * projection does not. `ahead` is a plane through the eye that faces where it looks. */
static bool find_pose(const double x[4], const double y[4], const double ahead[4], bool perspective, double world[16]) {
    double *right = world, *above = world + 4, *back = world + 8;
    if (!intersect((const double *[]){x, y, ahead}, world + 12)) return false;
    memcpy(back, ahead, 3 * sizeof *back);
    if (!perspective) myr_cross(x, y, back); /* its rays, which need not be square to the near plane */
    myr_normalize(back);
    double sign = myr_dot(back, ahead) > 0 ? -1 : 1;
    for (int i = 0; i < 3; i++) back[i] *= sign;
    memcpy(above, y, 3 * sizeof *above);
    remove_part(above, back);
    myr_normalize(above);
    memcpy(right, x, 3 * sizeof *right);
    remove_part(right, back);
    remove_part(right, above);
    myr_normalize(right);
    return true;
}

myr_status myr_camera_from_view_projection(myr_camera *camera, const double matrix[16], myr_depth_range depth_range) {
    myr_camera split = {.view = MYR_IDENTITY, .depth_range = depth_range, .id = camera->id};
    MYR_TRY(myr_check_doubles("matrix", matrix, 16));
    MYR_TRY(myr_camera_check(&split));
    double *p = split.projection, forward[16], rows[4][4], world[16] = MYR_IDENTITY;
    memcpy(p, matrix, sizeof split.projection);
    /* With depth from 0 to 1, the row of z is the near plane. */
    myr_camera_projection(&split, MYR_DEPTH_ZERO_TO_ONE, forward);
    for (int i = 0; i < 16; i++) rows[i % 4][i / 4] = forward[i];
    bool perspective = myr_length(rows[3]) > 0;
    double scale = perspective ? myr_length(rows[3]) : rows[3][3];
    bool found = scale > 0 && find_pose(rows[0], rows[1], rows[perspective ? 3 : 2], perspective, world);
    if (found) myr_multiply(matrix, world, p);
    /* A near plane through the eye gives all points one depth. */
    double rounding = myr_length((double[]){matrix[2], matrix[6], matrix[10]}) * myr_length(world + 12);
    if (found && perspective) found = fabs(p[14]) > LEAST_ANGLE * rounding;
    if (!found || !myr_invert(world, split.view)) return myr_fail(MYR_ERROR_DEGENERATE, "determinant of matrix", 0);

    for (int i = 0; i < 16; i++) p[i] /= scale;
    /* These are so by construction, but for rounding. */
    p[1] = p[3] = p[7] = p[12] = p[13] = 0;
    p[11] = perspective ? -1 : 0;
    p[15] = perspective ? 0 : 1;
    MYR_TRY(myr_camera_check(&split));
    *camera = split;
    return MYR_OK;
}
