/* World-space shapes as volumes in a mesh's own space, so that instances are tested as they are stored. The
 * arithmetic is in doubles, and each volume is widened by what rounding it to floats may cost.
 *
 * In the world, an instance's sphere has its radius times the largest stretch of `world`. */
#pragma once

#include "base/api.h"
#include "kernels/cull.h"

/* The points with dot(plane.xyz, point) + plane.w >= 0 for every plane, in world space. A plane at infinity has no
 * normal, or no finite w. */
typedef struct myr_convex {
    double planes[MYR_VOLUME_PLANES][4];
    int measured; /* how many of the first planes set the margin for rounding; a far plane would overstate it */
} myr_convex;

myr_convex myr_convex_of_frustum(const myr_camera *camera);
myr_convex myr_convex_of_box(const myr_box *box);
/* The box around the sphere. */
myr_convex myr_convex_around(const myr_sphere *sphere);
/* Moves each plane in until it touches the sphere. */
void myr_convex_tighten(myr_convex *convex, const myr_sphere *sphere);

myr_volume myr_volume_of_everything(void);
myr_volume myr_volume_of_convex(const myr_convex *convex, const double world[16]);
myr_volume myr_volume_of_frustum(const myr_camera *camera, const double world[16]);
/* `ray` is in the volume's own space; its distances count in lengths of its direction. */
myr_volume myr_volume_of_ray(const myr_ray *ray);
