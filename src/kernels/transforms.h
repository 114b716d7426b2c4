/* A bone's transform relative to its parent, and blends of several. bindings/three/animation/skinShaders.ts does the
 * same on the GPU. */
#pragma once

#include "base/api.h"

/* The floats of a transform as callers give it: position, quaternion, scale. */
enum { MYR_TRANSFORM_FLOATS = 10 };

/* Laid out as three texels. */
typedef struct myr_bone_transform {
    float position[3];
    float parent_texel; /* the offset of the parent's transform within the frame, or -1 */
    float quaternion[4];
    float scale[3], unused;
} myr_bone_transform;

/* A moment between two frames, which have a transform for each bone. */
typedef struct myr_sample {
    const myr_bone_transform *from, *to;
    float share;
} myr_sample;

/* A cross-fade. `previous` is unused at a weight of 1. */
typedef struct myr_blend {
    myr_sample previous, current;
    float weight;
} myr_blend;

/* The quaternion gets unit length. */
myr_bone_transform myr_bone_transform_read(const float values[MYR_TRANSFORM_FLOATS]);
void myr_bone_transform_write(const myr_bone_transform *transform, float values[MYR_TRANSFORM_FLOATS]);
void myr_bone_transform_matrix(const myr_bone_transform *transform, double matrix[16]);
myr_bone_transform myr_blend_bone(const myr_blend *blend, uint32_t bone);
