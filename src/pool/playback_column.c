#include "pool/playback_column.h"

#include "pool/growth.h"

enum { POSES_WORTH_A_SWEEP = 16 };

myr_status myr_pool_use_playbacks(myr_pool *pool) {
    uint32_t *width = &pool->layout.widths[MYR_COLUMN_PLAYBACK];
    *width = MYR_PLAYBACK_ROW_FLOATS;
    myr_status status = myr_pool_use_columns(pool, MYR_COLUMN_BIT(MYR_COLUMN_PLAYBACK));
    if (status != MYR_OK) *width = 0;
    return status;
}

const myr_playback_row *myr_pool_playback_row(const myr_pool *pool, uint32_t row) {
    const myr_playback_row *rows = (const myr_playback_row *)pool->only_block->storage.columns[MYR_COLUMN_PLAYBACK];
    return rows ? &rows[row] : (const myr_playback_row *)myr_column_row(MYR_COLUMN_PLAYBACK)->initial;
}

myr_sources myr_pool_sources(const myr_pool *pool, uint32_t row) {
    const myr_animations *animations = pool->models->animations;
    myr_model model = (myr_model)pool->only_block->storage.columns[MYR_COLUMN_MODEL][row];
    uint32_t number = (uint32_t)myr_pool_playback_row(pool, row)->pose;
    return (myr_sources){myr_animations_skeleton(animations, model),
                         number ? animations->poses.items[number - 1] : NULL};
}

myr_playing myr_pool_playing(const myr_pool *pool, uint32_t row) {
    const myr_playback_row *stored = myr_pool_playback_row(pool, row);
    myr_sources sources = myr_pool_sources(pool, row);
    double seconds = myr_clock_since(myr_clock_of(pool->models->clock), stored->start);
    return (myr_playing){myr_playback_advance(stored->playback, sources, seconds), sources};
}

void myr_pool_set_playback(myr_pool *pool, uint32_t row, const myr_playback_row *replacement) {
    myr_block *block = pool->only_block;
    float old_pose = myr_pool_playback_row(pool, row)->pose;
    if (old_pose != replacement->pose) {
        if (old_pose) myr_animations_remove_pose(pool->models->animations, (uint32_t)old_pose - 1);
        /* A pose has bounds of its own. */
        myr_block_mark(block, MYR_COLUMN_MATRIX, row);
    }
    myr_block_write(block, &pool->layout, MYR_COLUMN_PLAYBACK, row, (const float *)replacement);
    myr_pool_note_edit(pool, block);
}

void myr_pool_carry_playback(myr_pool *pool, uint32_t row, float model) {
    if (!myr_layout_uses(&pool->layout, MYR_COLUMN_PLAYBACK)) return;
    if (model == pool->only_block->storage.columns[MYR_COLUMN_MODEL][row]) return;
    myr_sources sources = {myr_animations_skeleton(pool->models->animations, (myr_model)model), NULL};
    myr_playback playback = myr_playback_advance(myr_pool_playing(pool, row).playback, sources, 0);
    myr_pool_set_playback(pool, row, &(myr_playback_row){playback, myr_clock_of(pool->models->clock), 0});
}

myr_status myr_pool_start_playback(myr_pool *pool, myr_playback playback, myr_pose *pose, myr_handle owner,
                                   myr_playback_row *row) {
    uint32_t slot;
    *row = (myr_playback_row){playback, myr_clock_of(pool->models->clock), 0};
    if (!pose) return MYR_OK;
    pose->owner = owner;
    MYR_TRY(myr_animations_add_pose(pool->models->animations, pose, &slot));
    row->pose = (float)(slot + 1);
    return MYR_OK;
}

static myr_status check_saved_action(const myr_skeleton *skeleton, const myr_action *action) {
    if (action->clip != MYR_CLIP_POSE) MYR_TRY(myr_check_clip(skeleton, "the saved clip", MYR_NONE, action->clip));
    return action->loop == 0 || action->loop == 1 ? MYR_OK
                                                  : myr_fail(MYR_ERROR_NOT_BOOLEAN, "the saved loop", action->loop);
}

myr_status myr_pool_resume_playback(myr_pool *pool, myr_model model, myr_handle owner, const myr_playback *saved,
                                    const void *transforms, uint32_t bone_count, myr_playback_row *row) {
    MYR_TRY(myr_model_table_check(pool->models, "model", MYR_NONE, model));
    myr_skeleton *skeleton = myr_animations_skeleton(pool->models->animations, model);
    myr_pose *pose = NULL;
    MYR_TRY(myr_check_floats("the saved animation", (const float *)saved, sizeof *saved / sizeof(float)));
    MYR_TRY(check_saved_action(skeleton, &saved->current));
    MYR_TRY(check_saved_action(skeleton, &saved->previous));
    if (saved->weight < 0 || saved->weight > 1)
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, "the saved weight (0 to 1)", saved->weight);
    if (saved->fade_rate < 0) return myr_fail(MYR_ERROR_OUT_OF_RANGE, "the saved rate (0 or more)", saved->fade_rate);
    if (myr_playback_has_pose(saved)) {
        if (!skeleton || bone_count != skeleton->bone_count)
            return myr_fail(MYR_ERROR_OUT_OF_RANGE, "number of bones in the saved pose (as the model has)", bone_count);
        MYR_TRY(myr_pose_create(skeleton, transforms, &pose));
    }
    return myr_pool_start_playback(pool, *saved, pose, owner, row);
}

static bool is_used(const myr_pool *pool, const myr_pose *pose, uint32_t slot) {
    const myr_entry *entry = myr_handles_find(&pool->handles, pose->owner);
    return entry && myr_pool_playback_row(pool, myr_entry_row(entry))->pose == (float)(slot + 1);
}

void myr_pool_drop_unused_poses(myr_pool *pool) {
    myr_animations *animations = pool->models ? pool->models->animations : NULL;
    if (!animations) return;
    for (uint32_t slot = 0; slot < animations->poses.count; slot++) {
        const myr_pose *pose = animations->poses.items[slot];
        if (pose && !is_used(pool, pose, slot)) myr_animations_remove_pose(animations, slot);
    }
    animations->poses_after_sweep = animations->pose_slots->taken;
}

void myr_pool_make_room_for_pose(myr_pool *pool, const myr_skeleton *skeleton) {
    const myr_animations *animations = pool->models->animations;
    bool fits = myr_free_ranges_fit(animations->texels, myr_frame_texel_count(skeleton), MYR_MAX_ANIMATION_TEXELS);
    if (!fits || animations->pose_slots->taken >= 2 * animations->poses_after_sweep + POSES_WORTH_A_SWEEP)
        myr_pool_drop_unused_poses(pool);
}
