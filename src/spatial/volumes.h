/* World-space shapes as volumes in a mesh's own space, so that instances are tested as they are stored. The
 * arithmetic is in doubles, and each volume is widened by what rounding it to floats may cost.
 *
 * In the world, an instance's sphere has its radius times the largest stretch of `world`. */
#pragma once

#include "base/api.h"
#include "kernels/cull.h"

myr_volume myr_volume_of_everything(void);
myr_volume myr_volume_of_frustum(const myr_camera *camera, const double world[16]);
myr_volume myr_volume_of_box(const myr_box *box, const double world[16]);
/* `ray` is in the volume's own space; its distances count in lengths of its direction. */
myr_volume myr_volume_of_ray(const myr_ray *ray);
