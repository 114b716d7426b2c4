/* A random animated model, and where its vertices are, in doubles and by other methods than the library's. */
#pragma once

#include "overlap.h"
#include "spatial/models.h"

enum {
    MOST_BONES = 5,
    MOST_JOINTS = 2 * MOST_BONES,
    MOST_CLIPS = 3,
    CHARACTER_FRAMES = 15,
    CHARACTER_PARTS = 9,
    LIMB_VERTICES = 24,
    MOST_LIMB_TRIANGLES = 70, /* enough for a tree */
};

typedef struct plain_bone {
    double position[3], quaternion[4], scale[3];
} plain_bone;

typedef struct plain_pose {
    plain_bone bones[MOST_BONES];
} plain_pose;

/* A geometry. */
typedef struct limb {
    bool is_skinned;
    uint32_t vertex_count, triangle_count;
    float positions[LIMB_VERTICES][3], joints[LIMB_VERTICES][MYR_INFLUENCES], weights[LIMB_VERTICES][MYR_INFLUENCES];
    uint32_t indices[MOST_LIMB_TRIANGLES][3];
} limb;

typedef struct character_part {
    uint32_t limb;
    myr_range triangles;
    double matrix[16];
    myr_part_extras extras;
} character_part;

typedef struct character {
    myr_model number;
    uint32_t bone_count, clip_count; /* without bones it has no skeleton */
    uint32_t parents[MOST_BONES];
    myr_joint joints[MOST_JOINTS]; /* one for each bone's vertices, then one for each bone's rigid parts */
    myr_clip clips[MOST_CLIPS];
    float transforms[CHARACTER_FRAMES * MOST_BONES * MYR_TRANSFORM_FLOATS];
    limb limbs[CHARACTER_PARTS];
    character_part parts[CHARACTER_PARTS];
} character;

void roll_character(character *c, uint32_t bone_count, uint32_t clip_count);
/* Gives it its number. */
myr_status add_character(myr_pool *pool, character *c);
/* Affine, with shear. */
void roll_matrix(double matrix[16], float reach);
/* MYR_TRANSFORM_FLOATS for each bone, far from those of any clip. */
void roll_transforms(const character *c, float *transforms);

plain_pose read_pose(const character *c, const float *transforms);
/* `time` lies within the clip. A negative clip is the rest pose. */
plain_pose pose_in_clip(const character *c, int clip, double time);
plain_pose mix_poses(const character *c, const plain_pose *from, const plain_pose *to, double share);

/* These three give places in the model's space, or for a joint, in that of its parts. */
void move_by_bone(const character *c, const plain_pose *pose, uint32_t bone, double point[3]);
void move_by_joint(const character *c, const plain_pose *pose, uint32_t joint, double point[3]);
void place_vertex(const character *c, const plain_pose *pose, uint32_t part, uint32_t vertex, double point[3]);
/* `rows` are the three of the joint's matrix. */
void check_joint(const character *c, const plain_pose *pose, uint32_t joint, const float *rows, double tolerance);
