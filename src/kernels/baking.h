/* What follows from the bones' transforms: the joints' matrices, and bounds. */
#pragma once

#include "kernels/skeleton.h"

/* Grows a bone's sphere around one in the bone's space. */
void myr_bone_add_sphere(myr_bone *bone, const float sphere[4]);
/* Bakes all frames, once the bones have the bounds of what follows them. */
myr_status myr_skeleton_bake(myr_skeleton *skeleton);
/* Bakes a frame that is not the skeleton's own. `box` holds that frame, and `sphere` all that the skeleton's does and
 * every cross-fade with the frame. */
myr_status myr_frame_bake(const myr_skeleton *skeleton, float *frame, myr_extent *box, float sphere[4]);
