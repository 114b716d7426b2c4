/* One frame of a skeleton that none of its clips has. */
#pragma once

#include "base/doubles.h"
#include "kernels/skeleton.h"

/* Reference-counted. It never changes once it is placed in a pool, so copies of that share it. */
typedef struct myr_pose {
    myr_skeleton *skeleton;
    myr_texels texels; /* one frame */
    myr_extent box;    /* these two are as myr_frame_bake gives them */
    float sphere[4];
    myr_handle owner;
} myr_pose;

/* `transforms` has MYR_TRANSFORM_FLOATS for each bone, at any alignment. */
myr_status myr_pose_create(myr_skeleton *skeleton, const void *transforms, myr_pose **pose);
myr_status myr_pose_of_blend(myr_skeleton *skeleton, const myr_blend *blend, myr_pose **pose);
/* Drops one reference. Accepts NULL. */
void myr_pose_release(myr_pose *pose);
/* The reverse of myr_pose_create. */
void myr_pose_write_transforms(const myr_pose *pose, void *transforms);

/* The three rows of its matrix. */
static inline const float *myr_pose_joint(const myr_pose *pose, uint32_t joint) {
    return pose->texels.values + (size_t)joint * MYR_AFFINE_FLOATS;
}
