#include "pool/play.h"

/* Shorter fades are over before any clock can tell. */
static const double SHORTEST_FADE = 1e-9;

static const myr_action POSING = {MYR_CLIP_POSE, 0, 1, 1};

static myr_status find_row(const myr_pool *pool, myr_handle handle, uint32_t *row) {
    const myr_entry *entry = myr_handles_find(&pool->handles, handle);
    if (!entry) return myr_handles_refuse(handle, MYR_NONE);
    *row = myr_entry_row(entry);
    return MYR_OK;
}

static myr_status check_finite(const char *subject, double value) {
    return isfinite((float)value) ? MYR_OK : myr_fail(MYR_ERROR_NOT_FINITE, subject, value);
}

myr_status myr_pool_advance(myr_pool *pool, double seconds) {
    double clock = pool->models->clock + seconds;
    MYR_TRY(check_finite("seconds", seconds));
    if (fabs(clock) > MYR_CLOCK_LIMIT)
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, "sum of all seconds (at most 1073741824 either way)", clock);
    pool->models->clock = clock;
    return MYR_OK;
}

static myr_action action_of(const myr_play *play, const myr_skeleton *skeleton) {
    myr_action action = {(float)play->clip, 0, (float)play->speed, play->loop};
    action.time = myr_action_time(&action, skeleton, play->time);
    return action;
}

/* Gives a new row its column, or else frees the row's pose. */
static myr_status use_column_for(myr_pool *pool, const myr_playback_row *row) {
    myr_status status = myr_pool_use_playbacks(pool);
    if (status != MYR_OK && row->pose) myr_animations_remove_pose(pool->models->animations, (uint32_t)row->pose - 1);
    return status;
}

static myr_status replace(myr_pool *pool, uint32_t row, myr_playback playback, myr_pose *pose) {
    myr_playback_row replacement;
    if (pose) myr_pool_make_room_for_pose(pool, pose->skeleton);
    MYR_TRY(myr_pool_start_playback(pool, playback, pose, myr_block_handles(pool->only_block)[row], &replacement));
    MYR_TRY(use_column_for(pool, &replacement));
    myr_pool_set_playback(pool, row, &replacement);
    return MYR_OK;
}

myr_status myr_pool_pose_now(const myr_pool *pool, uint32_t row, myr_pose **pose) {
    myr_playing now = myr_pool_playing(pool, row);
    *pose = NULL;
    if (!now.sources.skeleton) return MYR_OK;
    myr_blend blend = myr_playback_blend(&now.playback, now.sources);
    return myr_pose_of_blend(now.sources.skeleton, &blend, pose);
}

/* Only two actions can be blended. So a fade that is under way is held as a pose, and the new one starts from that. */
static myr_status fade_to(myr_pool *pool, uint32_t row, myr_action action, double seconds) {
    myr_playback now = myr_pool_playing(pool, row).playback;
    myr_playback next = {action, now.weight > 0 ? now.current : now.previous, 0, (float)(1 / seconds)};
    myr_pose *pose = NULL;
    if (next.previous.clip == MYR_CLIP_POSE || (now.weight > 0 && now.weight < 1)) {
        next.previous = POSING;
        MYR_TRY(myr_pool_pose_now(pool, row, &pose));
    }
    return replace(pool, row, next, pose);
}

myr_status myr_pool_play(myr_pool *pool, myr_handle handle, const myr_play *play) {
    uint32_t row = 0;
    MYR_TRY(find_row(pool, handle, &row));
    const myr_skeleton *skeleton = myr_pool_sources(pool, row).skeleton;
    MYR_TRY(myr_check_clip(skeleton, "clip", MYR_NONE, play->clip));
    MYR_TRY(check_finite("time", play->time));
    MYR_TRY(check_finite("speed", play->speed));
    MYR_TRY(check_finite("fade", play->fade));
    if (play->fade < 0) return myr_fail(MYR_ERROR_OUT_OF_RANGE, "fade (0 or more)", play->fade);
    myr_action action = action_of(play, skeleton);
    if (skeleton && play->fade >= SHORTEST_FADE) return fade_to(pool, row, action, play->fade);
    return replace(pool, row, myr_playback_of(action), NULL);
}

myr_status myr_pool_set_pose(myr_pool *pool, myr_handle handle, const float *transforms) {
    uint32_t row = 0;
    myr_pose *pose;
    MYR_TRY(find_row(pool, handle, &row));
    MYR_TRY(myr_pose_create(myr_pool_sources(pool, row).skeleton, transforms, &pose));
    return replace(pool, row, myr_playback_of(POSING), pose);
}

static uint32_t row_of(const myr_pool *pool, myr_handle handle) {
    return myr_entry_row(myr_handles_entry(&pool->handles, handle));
}

myr_status myr_pool_prepare_plays(myr_pool *pool, const myr_handle *handles, const float *models,
                                  const myr_plays *plays) {
    if (!models) MYR_TRY(myr_handles_check_all(&pool->handles, handles, plays->count));
    for (uint32_t i = 0; plays->clips && i < plays->count; i++) {
        if (models) MYR_TRY(myr_model_table_check(pool->models, "models", i, models[i]));
        const myr_skeleton *skeleton = models ? myr_animations_skeleton(pool->models->animations, (myr_model)models[i])
                                              : myr_pool_sources(pool, row_of(pool, handles[i])).skeleton;
        MYR_TRY(myr_check_clip(skeleton, "clips", i, plays->clips[i]));
    }
    if (plays->times) MYR_TRY(myr_check_doubles("times", plays->times, plays->count));
    if (plays->speeds) MYR_TRY(myr_check_doubles("speeds", plays->speeds, plays->count));
    return myr_pool_use_playbacks(pool);
}

void myr_pool_play_many(myr_pool *pool, const myr_handle *handles, const myr_plays *plays) {
    myr_clock start = myr_clock_of(pool->models->clock);
    for (uint32_t i = 0; i < plays->count; i++) {
        uint32_t row = row_of(pool, handles[i]);
        myr_playing now = myr_pool_playing(pool, row);
        myr_action *action = &now.playback.current;
        if (plays->clips) now.playback = myr_playback_of((myr_action){(float)plays->clips[i], 0, 1, 1});
        if (plays->times) action->time = myr_action_time(action, now.sources.skeleton, plays->times[i]);
        if (plays->speeds) action->speed = (float)plays->speeds[i];
        float pose = myr_playback_has_pose(&now.playback) ? myr_pool_playback_row(pool, row)->pose : 0;
        myr_pool_set_playback(pool, row, &(myr_playback_row){now.playback, start, pose});
    }
}

myr_status myr_pool_get_playback(const myr_pool *pool, myr_handle handle, myr_playback *playback, float *transforms) {
    uint32_t row = 0;
    MYR_TRY(find_row(pool, handle, &row));
    myr_playing now = myr_pool_playing(pool, row);
    *playback = now.playback;
    if (transforms && myr_playback_has_pose(playback)) myr_pose_write_transforms(now.sources.pose, transforms);
    return MYR_OK;
}

myr_status myr_pool_playback_for_record(myr_pool *pool, myr_model model, myr_handle owner, const myr_playback *saved,
                                        const float *transforms, uint32_t bone_count, myr_playback_row *row) {
    const myr_skeleton *skeleton = myr_animations_skeleton(pool->models->animations, model);
    if (skeleton) myr_pool_make_room_for_pose(pool, skeleton);
    MYR_TRY(myr_pool_resume_playback(pool, model, owner, saved, transforms, bone_count, row));
    return use_column_for(pool, row);
}

myr_status myr_pool_get_bone(const myr_pool *pool, myr_handle handle, uint32_t bone, double matrix[16]) {
    uint32_t row = 0;
    double placement[16];
    MYR_TRY(find_row(pool, handle, &row));
    myr_playing now = myr_pool_playing(pool, row);
    myr_blend blend = myr_playback_blend(&now.playback, now.sources);
    myr_skeleton_bone_matrix(now.sources.skeleton, &blend, bone, matrix);
    myr_widen(myr_block_matrix(pool->only_block, row), 16, placement);
    myr_make_affine(placement);
    myr_multiply(placement, matrix, matrix);
    return MYR_OK;
}

myr_status myr_pool_get_joints(const myr_pool *pool, myr_handle handle, float *rows) {
    uint32_t row = 0;
    myr_pose *pose;
    MYR_TRY(find_row(pool, handle, &row));
    MYR_TRY(myr_pool_pose_now(pool, row, &pose));
    if (pose) memcpy(rows, myr_pose_joint(pose, 0), sizeof *rows * MYR_AFFINE_FLOATS * pose->skeleton->joint_count);
    myr_pose_release(pose);
    return MYR_OK;
}
