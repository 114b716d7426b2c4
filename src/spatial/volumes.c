#include "spatial/volumes.h"

#include "base/doubles.h"
#include "spatial/camera.h"

static const double ROUNDING = 5e-7;

myr_volume myr_volume_of_everything(void) {
    myr_volume volume = {.kind = MYR_VOLUME_CONVEX};
    for (int i = 0; i < MYR_VOLUME_PLANES; i++) volume.planes[i][3] = INFINITY;
    return volume;
}

myr_convex myr_convex_of_frustum(const myr_camera *camera) {
    myr_convex convex = {.measured = 4};
    double clip[16];
    myr_camera_projection(camera, MYR_DEPTH_MINUS_ONE_TO_ONE, clip);
    myr_multiply(clip, camera->view, clip);
    for (int i = 0; i < MYR_VOLUME_PLANES; i++) {
        for (int k = 0; k < 4; k++) convex.planes[i][k] = clip[k * 4 + 3] + (i % 2 ? -1 : 1) * clip[k * 4 + i / 2];
    }
    return convex;
}

myr_convex myr_convex_of_box(const myr_box *box) {
    myr_convex convex = {.measured = MYR_VOLUME_PLANES};
    for (int i = 0; i < MYR_VOLUME_PLANES; i++) {
        convex.planes[i][i / 2] = i % 2 ? -1 : 1;
        convex.planes[i][3] = i % 2 ? box->max[i / 2] : -box->min[i / 2];
    }
    return convex;
}

myr_convex myr_convex_around(const myr_sphere *sphere) {
    myr_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = sphere->center[axis] - sphere->radius;
        box.max[axis] = sphere->center[axis] + sphere->radius;
    }
    return myr_convex_of_box(&box);
}

void myr_convex_tighten(myr_convex *convex, const myr_sphere *sphere) {
    for (int i = 0; i < MYR_VOLUME_PLANES; i++) {
        double *plane = convex->planes[i];
        plane[3] = fmin(plane[3], sphere->radius * myr_length(plane) - myr_dot(plane, sphere->center));
    }
}

/* Rounding grows with the volume's distance from the mesh's origin. */
myr_volume myr_volume_of_convex(const myr_convex *convex, const double world[16]) {
    myr_volume volume = myr_volume_of_everything();
    double stretch = fmax(myr_stretch(world), 1e-30), offsets[MYR_VOLUME_PLANES], distance = 0;
    for (int i = 0; i < MYR_VOLUME_PLANES; i++) {
        const double *plane = convex->planes[i];
        double scale = 1 / (myr_length(plane) * stretch);
        offsets[i] = (myr_dot(plane, world + 12) + plane[3]) * scale;
        if (!isfinite(offsets[i])) continue; /* a plane at infinity */
        if (i < convex->measured) distance = fmax(distance, fabs(offsets[i]));
        for (size_t axis = 0; axis < 3; axis++)
            volume.planes[i][axis] = (float)(myr_dot(plane, world + axis * 4) * scale);
    }
    for (int i = 0; i < MYR_VOLUME_PLANES; i++) {
        if (isfinite(offsets[i])) volume.planes[i][3] = (float)(offsets[i] + (distance + fabs(offsets[i])) * ROUNDING);
    }
    return volume;
}

myr_volume myr_volume_of_frustum(const myr_camera *camera, const double world[16]) {
    myr_convex frustum = myr_convex_of_frustum(camera);
    return myr_volume_of_convex(&frustum, world);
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
