/* Cameras, in doubles. */
#include "spatial/camera.h"

#include "base/doubles.h"

#include <string.h>

static myr_status require(bool valid, const char *subject, double value) {
    return valid ? MYR_OK : myr_fail(MYR_ERROR_OUT_OF_RANGE, subject, value);
}

static myr_status set_projection(myr_camera *camera, const double projection[16]) {
    MYR_TRY(myr_check_doubles("projection matrix", projection, 16));
    memcpy(camera->projection, projection, sizeof camera->projection);
    camera->depth_range = MYR_DEPTH_MINUS_ONE_TO_ONE;
    return MYR_OK;
}

myr_status myr_camera_perspective(myr_camera *camera, double fov, double aspect, double near_plane, double far_plane) {
    const double radians_per_degree = 3.14159265358979323846 / 180;
    MYR_TRY(require(fov > 0 && fov < 180, "fov (between 0 and 180)", fov));
    MYR_TRY(require(aspect > 0 && isfinite(aspect), "aspect (above 0)", aspect));
    MYR_TRY(require(near_plane > 0, "near (above 0)", near_plane));
    MYR_TRY(require(far_plane > near_plane, "far (above near)", far_plane));
    double zoom = 1 / tan(fov / 2 * radians_per_degree), depth = 1 / (near_plane / far_plane - 1);
    return set_projection(camera, (double[16]){[0] = zoom / aspect,
                                               [5] = zoom,
                                               [10] = (1 + near_plane / far_plane) * depth,
                                               [11] = -1,
                                               [14] = 2 * near_plane * depth});
}

myr_status myr_camera_orthographic(myr_camera *camera, double left, double right, double bottom, double top,
                                   double near_plane, double far_plane) {
    double width = right - left, height = top - bottom, depth = far_plane - near_plane;
    MYR_TRY(require(isnormal(width), "right - left (finite, not 0)", width));
    MYR_TRY(require(isnormal(height), "top - bottom (finite, not 0)", height));
    MYR_TRY(require(isnormal(depth) && depth > 0, "far - near (finite, above 0)", depth));
    return set_projection(camera, (double[16]){[0] = 2 / width,
                                               [5] = 2 / height,
                                               [10] = -2 / depth,
                                               [12] = -(right + left) / width,
                                               [13] = -(top + bottom) / height,
                                               [14] = -(far_plane + near_plane) / depth,
                                               [15] = 1});
}

myr_status myr_camera_look_at(myr_camera *camera, const double eye[3], const double target[3], const double up[3]) {
    MYR_TRY(myr_check_doubles("eye", eye, 3));
    MYR_TRY(myr_check_doubles("target", target, 3));
    MYR_TRY(myr_check_doubles("up", up, 3));
    double world[16] = MYR_IDENTITY, *right = world, *above = world + 4, *back = world + 8;
    myr_subtract(eye, target, back);
    if (!myr_normalize(back)) return myr_fail(MYR_ERROR_DEGENERATE, "distance from eye to target", 0);
    if (myr_length(up) == 0) return myr_fail(MYR_ERROR_DEGENERATE, "length of up", 0);
    myr_cross(up, back, right);
    /* Looking straight down is common, and any roll will do. */
    if (myr_length(right) < 1e-12 * myr_length(up)) {
        myr_cross(fabs(back[1]) > 0.5 ? (double[3]){0, 0, -back[1]} : (double[3]){0, 1, 0}, back, right);
    }
    myr_normalize(right);
    myr_cross(back, right, above);
    memcpy(world + 12, eye, 3 * sizeof *eye);
    myr_invert(world, camera->view);
    return MYR_OK;
}

myr_status myr_camera_check(const myr_camera *camera) {
    MYR_TRY(myr_check_doubles("camera.view", camera->view, 16));
    MYR_TRY(myr_check_doubles("camera.projection", camera->projection, 16));
    return require((unsigned)camera->depth_range <= MYR_DEPTH_ONE_TO_ZERO, "depth range", camera->depth_range);
}

void myr_camera_projection(const myr_camera *camera, myr_depth_range range, double projection[16]) {
    memcpy(projection, camera->projection, sizeof camera->projection);
    if (range == camera->depth_range) return;
    for (int column = 0; column < 16; column += 4) {
        double z = projection[column + 2], w = projection[column + 3];
        if (camera->depth_range == MYR_DEPTH_MINUS_ONE_TO_ONE) z = (z + w) / 2;
        if (camera->depth_range == MYR_DEPTH_ONE_TO_ZERO) z = w - z;
        projection[column + 2] = range == MYR_DEPTH_ZERO_TO_ONE ? z : 2 * z - w;
    }
}

myr_status myr_camera_ray(const myr_camera *camera, double x, double y, myr_ray *ray) {
    double world[16], p[16];
    MYR_TRY(myr_camera_check(camera));
    MYR_TRY(myr_check_doubles("coordinates", (double[2]){x, y}, 2));
    myr_camera_projection(camera, MYR_DEPTH_ZERO_TO_ONE, p);
    if (!myr_invert(camera->view, world) || p[0] == 0 || p[5] == 0)
        return myr_fail(MYR_ERROR_DEGENERATE, "determinant of the camera", 0);
    bool perspective = p[11] != 0;
    double up = (perspective ? y + p[9] : y - p[13]) / p[5];
    double right = ((perspective ? x + p[8] : x - p[12]) - p[4] * up) / p[0];
    if (perspective) {
        *ray = (myr_ray){.direction = {right, up, -1}, .far_distance = INFINITY};
    } else {
        /* An orthographic camera may see behind itself, and its near plane may be slanted. */
        double near_z = -(p[14] + p[2] * right + p[6] * up) / p[10];
        if (p[2] == 0 && p[6] == 0) near_z = fmax(0, near_z);
        *ray = (myr_ray){.origin = {right, up, near_z}, .direction = {0, 0, -1}, .far_distance = INFINITY};
    }
    myr_transform(world, ray->origin, 1, ray->origin);
    myr_transform(world, ray->direction, 0, ray->direction);
    myr_normalize(ray->direction);
    return MYR_OK;
}
