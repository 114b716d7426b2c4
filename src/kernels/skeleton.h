/* A model's bones, with its clips sampled into frames. It never changes once it is baked.
 *
 * Vertices follow joints. A joint is a bone between two constant matrices, so meshes that were bound differently can
 * share the bone. The texels, of four floats each, go to the GPU as they are:
 *
 *   for each joint   the rows of `before` and of `after`, and the offset of its bone within a frame
 *   for each frame   the rows of each joint's matrix, for playing; then each bone's transform, for cross-fades */
#pragma once

#include "base/memory.h"
#include "kernels/bounds.h"
#include "kernels/transforms.h"

enum {
    MYR_MAX_BONES = 1024,
    MYR_MAX_JOINTS = 1024,
    MYR_MAX_ANIMATION_TEXELS = 1 << 24, /* of one pool. Floats count exactly this far, and hold the addresses */
    MYR_JOINT_TEXELS = 7,
};

typedef struct myr_joint {
    double before[16], after[16]; /* its matrix is before × bone × after */
    uint32_t bone;
} myr_joint;

/* Its frames are evenly spaced, from its start to its end. */
typedef struct myr_clip {
    double duration;
    uint32_t first_frame, intervals;
} myr_clip;

/* The bindings make these, so only what depends on the user's data is checked. */
typedef struct myr_skeleton_desc {
    uint32_t bone_count, joint_count, clip_count, frame_count;
    const uint32_t *parents; /* each an earlier bone, or MYR_NONE */
    const myr_joint *joints;
    const myr_clip *clips;
    const float *transforms; /* for each frame, MYR_TRANSFORM_FLOATS a bone. The first frame is the rest pose */
} myr_skeleton_desc;

/* A stretch of a pool's animation texture. */
typedef struct myr_texels {
    float *values;
    uint32_t count, address;
    double serial; /* higher for those that were placed later */
} myr_texels;

/* How far a bone moves in its parent. */
typedef struct myr_bone_range {
    myr_extent positions;
    float largest_scale;
    bool turns; /* its rotation or scale is not always that of the rest pose */
} myr_bone_range;

typedef struct myr_bone {
    uint32_t parent; /* `bone_count` for none */
    myr_bone_range range;
    /* In its own space, around what follows it: the box for what is seen, and the sphere for shadow shapes too. */
    myr_extent box;
    float sphere[4]; /* empty with a negative radius */
} myr_bone;

/* Reference-counted. */
typedef struct myr_skeleton {
    uint32_t bone_count, joint_count, clip_count, frame_count;
    myr_bone *bones; /* one more than the count: the last is the model itself, with the parts that follow no bone */
    myr_joint *joints;
    myr_clip *clips;
    myr_texels texels;
    myr_extent box;  /* holds every clip */
    float sphere[4]; /* holds every cross-fade too */
} myr_skeleton;

/* Checks the limits, and gives the number of texels. The counts are doubles so that none can wrap around. */
myr_status myr_skeleton_measure(double bone_count, double joint_count, double frame_count, uint32_t *texels);
/* Its joints' matrices and its bounds are left to animation/baking.h. */
myr_status myr_skeleton_create(const myr_skeleton_desc *desc, myr_skeleton **skeleton);
/* Drops one reference. Accepts NULL. */
void myr_skeleton_release(myr_skeleton *skeleton);
/* `time` lies within the clip. */
myr_sample myr_skeleton_sample(const myr_skeleton *skeleton, uint32_t clip, double time);
/* Puts a bone's transform into the frame whose texels start at `frame`. */
void myr_frame_set_bone(const myr_skeleton *skeleton, float *frame, uint32_t bone, myr_bone_transform transform);
/* The bone's matrix in the model's space. */
void myr_skeleton_bone_matrix(const myr_skeleton *skeleton, const myr_blend *blend, uint32_t bone, double matrix[16]);

static inline myr_status myr_refuse_animation_texels(double count) {
    return myr_fail(MYR_ERROR_OUT_OF_RANGE,
                    "MiB of the mesh's sampled clips and poses (at most 256 MiB, so use fewer or shorter clips)",
                    count * 16 / (1 << 20));
}

static inline uint32_t myr_frame_texel_count(const myr_skeleton *skeleton) {
    return 3 * (skeleton->joint_count + skeleton->bone_count);
}

/* The frame's offset among the skeleton's own texels. */
static inline uint32_t myr_frame_start(const myr_skeleton *skeleton, uint32_t frame) {
    return skeleton->joint_count * MYR_JOINT_TEXELS + frame * myr_frame_texel_count(skeleton);
}

static inline float *myr_skeleton_frame(const myr_skeleton *skeleton, uint32_t frame) {
    return skeleton->texels.values + (size_t)4 * myr_frame_start(skeleton, frame);
}

static inline myr_bone_transform *myr_frame_bones(const myr_skeleton *skeleton, float *frame) {
    return (myr_bone_transform *)frame + skeleton->joint_count;
}

/* A sample that stays on one frame. */
static inline myr_sample myr_frame_sample(const myr_skeleton *skeleton, float *frame) {
    return (myr_sample){myr_frame_bones(skeleton, frame), myr_frame_bones(skeleton, frame), 0};
}

static inline myr_sample myr_skeleton_rest(const myr_skeleton *skeleton) {
    return myr_frame_sample(skeleton, myr_skeleton_frame(skeleton, 0));
}
