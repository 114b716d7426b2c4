/* What each instance of a pool with models plays, and the poses that go with that. */
#pragma once

#include "kernels/playback.h"
#include "pool/animations.h"
#include "pool/pool.h"

/* A row of the column. Records and snapshots outlast the clock, so they hold only a myr_playback. */
typedef struct myr_playback_row {
    myr_playback playback; /* as of `start` */
    myr_clock start;
    float pose; /* one more than its slot, or 0 */
} myr_playback_row;

_Static_assert(sizeof(myr_playback_row) == MYR_PLAYBACK_ROW_FLOATS * sizeof(float), "it is a row of floats");

/* A live instance at this moment. */
typedef struct myr_playing {
    myr_playback playback;
    myr_sources sources;
} myr_playing;

myr_status myr_pool_use_playbacks(myr_pool *pool);
/* These take a live row. */
const myr_playback_row *myr_pool_playback_row(const myr_pool *pool, uint32_t row);
myr_sources myr_pool_sources(const myr_pool *pool, uint32_t row);
myr_playing myr_pool_playing(const myr_pool *pool, uint32_t row);
/* Replaces the row, and frees a pose that it no longer has. The column is in use. */
void myr_pool_set_playback(myr_pool *pool, uint32_t row, const myr_playback_row *replacement);
/* Call this before a row is given `model`. The row plays on from its present time; a clip that the new model lacks, or
 * a pose, becomes the rest pose. */
void myr_pool_carry_playback(myr_pool *pool, uint32_t row, float model);

/* A row that starts now. With a pose, it takes over the caller's reference, also if it fails; the pose lasts until the
 * next sweep unless `owner` has been given the row by then. */
myr_status myr_pool_start_playback(myr_pool *pool, myr_playback playback, myr_pose *pose, myr_handle owner,
                                   myr_playback_row *row);
/* The same from a record or a snapshot, which it checks. `transforms` are those of its pose, if any. */
myr_status myr_pool_resume_playback(myr_pool *pool, myr_model model, myr_handle owner, const myr_playback *saved,
                                    const void *transforms, uint32_t bone_count, myr_playback_row *row);

/* Removals do not look at poses, so that they cost nothing. This sweeps up those that have lost their instance. */
void myr_pool_drop_unused_poses(myr_pool *pool);
/* Sweeps when the poses have doubled, or when one more of `skeleton` would not fit. */
void myr_pool_make_room_for_pose(myr_pool *pool, const myr_skeleton *skeleton);

/* `position` is its place in a list, or MYR_NONE. */
static inline myr_status myr_check_clip(const myr_skeleton *skeleton, const char *subject, uint32_t position,
                                        double clip) {
    bool exists = clip == MYR_CLIP_REST || ((float)clip == clip && myr_clip_at(skeleton, (float)clip));
    return exists ? MYR_OK : myr_fail_at(MYR_ERROR_NO_SUCH_CLIP, subject, position, clip);
}
