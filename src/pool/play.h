/* The calls that animate the instances of a pool with models. Only the three.js entry offers them. */
#pragma once

#include "pool/playback_column.h"

typedef struct myr_play {
    double clip; /* its position, or MYR_CLIP_REST */
    double time, speed, fade;
    bool loop;
} myr_play;

/* For a bulk call. With `clips` it is a myr_play for each; without, it changes only what it gives. */
typedef struct myr_plays {
    uint32_t count;
    const double *clips, *times, *speeds; /* each may be NULL */
} myr_plays;

myr_status myr_pool_advance(myr_pool *pool, double seconds);
myr_status myr_pool_play(myr_pool *pool, myr_handle handle, const myr_play *play);
/* `transforms` has MYR_TRANSFORM_FLOATS for each bone of the instance's model, which has a skeleton. */
myr_status myr_pool_set_pose(myr_pool *pool, myr_handle handle, const float *transforms);

/* After this, myr_pool_play_many cannot fail. The instances will have `models`, or if that is NULL, they are `handles`
 * and keep theirs. */
myr_status myr_pool_prepare_plays(myr_pool *pool, const myr_handle *handles, const float *models,
                                  const myr_plays *plays);
void myr_pool_play_many(myr_pool *pool, const myr_handle *handles, const myr_plays *plays);

/* As it is now. `transforms` is NULL, or receives those of its pose, if it has one. */
myr_status myr_pool_get_playback(const myr_pool *pool, myr_handle handle, myr_playback *playback, float *transforms);
/* The row for a record that is about to be restored. The arguments are those of myr_pool_resume_playback. */
myr_status myr_pool_playback_for_record(myr_pool *pool, myr_model model, myr_handle owner, const myr_playback *saved,
                                        const float *transforms, uint32_t bone_count, myr_playback_row *row);
/* These two are for an instance whose model has a skeleton. A bone's matrix is in the mesh's space; a joint's takes
 * MYR_AFFINE_FLOATS, and is what its vertices are moved by. */
myr_status myr_pool_get_bone(const myr_pool *pool, myr_handle handle, uint32_t bone, double matrix[16]);
myr_status myr_pool_get_joints(const myr_pool *pool, myr_handle handle, float *rows);
/* The pose that a live row has now, or NULL if its model has no skeleton. The caller releases it. */
myr_status myr_pool_pose_now(const myr_pool *pool, uint32_t row, myr_pose **pose);
