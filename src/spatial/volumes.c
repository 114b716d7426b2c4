#include "spatial/volumes.h"

#include "base/doubles.h"
#include "spatial/camera.h"

static const double ROUNDING = 5e-7;

myr_volume myr_volume_of_everything(void) {
    myr_volume volume = {.kind = MYR_VOLUME_CONVEX};
    for (int i = 0; i < MYR_VOLUME_PLANES; i++) volume.planes[i][3] = INFINITY;
    return volume;
}

/* `to_planes` takes the mesh's space to that of the planes. Rounding grows with the volume's distance from the
 * mesh's origin, which the first `measured` planes tell. */
static myr_volume volume_of_planes(double planes[MYR_VOLUME_PLANES][4], int measured, const double to_planes[16]) {
    myr_volume volume = myr_volume_of_everything();
    double stretch = fmax(myr_stretch(to_planes), 1e-30), offsets[MYR_VOLUME_PLANES], distance = 0;
    for (int i = 0; i < MYR_VOLUME_PLANES; i++) {
        double scale = 1 / (myr_length(planes[i]) * stretch);
        offsets[i] = (myr_dot(planes[i], to_planes + 12) + planes[i][3]) * scale;
        if (!isfinite(offsets[i])) continue; /* a plane at infinity */
        if (i < measured) distance = fmax(distance, fabs(offsets[i]));
        for (size_t axis = 0; axis < 3; axis++)
            volume.planes[i][axis] = (float)(myr_dot(planes[i], to_planes + axis * 4) * scale);
    }
    for (int i = 0; i < MYR_VOLUME_PLANES; i++) {
        if (isfinite(offsets[i])) volume.planes[i][3] = (float)(offsets[i] + (distance + fabs(offsets[i])) * ROUNDING);
    }
    return volume;
}

myr_volume myr_volume_of_frustum(const myr_camera *camera, const double world[16]) {
    double clip[16], planes[MYR_VOLUME_PLANES][4];
    myr_camera_projection(camera, MYR_DEPTH_MINUS_ONE_TO_ONE, clip);
    myr_multiply(clip, camera->view, clip);
    for (int i = 0; i < MYR_VOLUME_PLANES; i++) {
        for (int k = 0; k < 4; k++) planes[i][k] = clip[k * 4 + 3] + (i % 2 ? -1 : 1) * clip[k * 4 + i / 2];
    }
    return volume_of_planes(planes, 4, world);
}

myr_volume myr_volume_of_box(const myr_box *box, const double world[16]) {
    double planes[MYR_VOLUME_PLANES][4] = {0};
    for (int i = 0; i < MYR_VOLUME_PLANES; i++) {
        planes[i][i / 2] = i % 2 ? -1 : 1;
        planes[i][3] = i % 2 ? box->max[i / 2] : -box->min[i / 2];
    }
    return volume_of_planes(planes, MYR_VOLUME_PLANES, world);
}

myr_volume myr_volume_of_ray(const myr_ray *ray) {
    double speed = myr_length(ray->direction), origin[3];
    myr_volume volume = {.kind = MYR_VOLUME_RAY, .length = (float)((ray->far_distance - ray->near_distance) * speed)};
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = ray->origin[axis] + ray->direction[axis] * ray->near_distance;
        volume.direction[axis] = (float)(ray->direction[axis] / speed);
    }
    myr_narrow(origin, 3, volume.origin);
    volume.margin = (float)((myr_length(origin) + speed * ray->near_distance) * ROUNDING);
    return volume;
}
