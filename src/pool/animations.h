/* The skeletons of a pool's models and the poses of its instances, each with a place in one texture. */
#pragma once

#include "base/free_ranges.h"
#include "kernels/pose.h"

typedef struct myr_model_skeleton {
    myr_model model;
    myr_skeleton *skeleton;
} myr_model_skeleton;

typedef struct myr_animations {
    MYR_ARRAY(myr_model_skeleton) skeletons; /* by rising model */
    MYR_ARRAY(myr_pose *) poses;             /* by slot; NULL in a free one */
    myr_free_ranges *texels, *pose_slots;
    double last_serial;
    uint32_t poses_after_sweep; /* see myr_pool_drop_unused_poses */
} myr_animations;

/* Makes a copy of `source`, or with NULL an empty one. */
myr_status myr_animations_create(const myr_animations *source, myr_animations **animations);
/* Accepts NULL. */
void myr_animations_destroy(myr_animations *animations);
/* Refuses that many more texels, if they do not fit. Accepts NULL. */
myr_status myr_animations_check_room(const myr_animations *animations, uint32_t texels);

/* `model` is higher than all before. It takes a reference of its own. */
myr_status myr_animations_add_skeleton(myr_animations *animations, myr_model model, myr_skeleton *skeleton);
/* The model has one. */
void myr_animations_remove_skeleton(myr_animations *animations, myr_model model);
/* NULL if the model has none. Accepts NULL. */
myr_skeleton *myr_animations_skeleton(const myr_animations *animations, myr_model model);

/* Takes over the caller's reference, also if it fails. */
myr_status myr_animations_add_pose(myr_animations *animations, myr_pose *pose, uint32_t *slot);
void myr_animations_remove_pose(myr_animations *animations, uint32_t slot);

/* For a copy of the texture. Goes through the texels that were placed after `serial`, with a cursor that starts at 0,
 * and ends with NULL. */
const myr_texels *myr_animations_next_texels(const myr_animations *animations, double serial, uint32_t *cursor);
