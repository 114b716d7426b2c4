#include "spatial/playback_texels.h"

/* In cycles a second. Products with it stay finite in a shader. */
static const double FASTEST = 1e9;

myr_animation_state myr_pool_animation_state(const myr_pool *pool) {
    const myr_animations *animations = pool->models->animations;
    return (myr_animation_state){animations, animations ? animations->texels->end : 0,
                                 animations ? animations->last_serial : 0, myr_clock_of(pool->models->clock)};
}

/* Returns its cycles in a step. */
static float write_action(const myr_action *action, myr_sources sources, float texel[4]) {
    const myr_skeleton *skeleton = sources.skeleton;
    const myr_clip *clip = myr_clip_at(skeleton, action->clip);
    bool is_pose = action->clip == MYR_CLIP_POSE;
    uint32_t of_clip = skeleton->texels.address + myr_frame_start(skeleton, clip ? clip->first_frame : 0);
    texel[0] = (float)(is_pose ? sources.pose->texels.address : of_clip);
    if (!clip || !clip->intervals) return -1;
    double rate = fmin(fmax(action->speed / clip->duration, -FASTEST), FASTEST), in_step = rate * MYR_CLOCK_STEP;
    texel[1] = (float)clip->intervals;
    texel[2] = (float)fmin(fmax(action->time / clip->duration, -FASTEST), FASTEST);
    texel[3] = (float)rate;
    return action->loop ? (float)round((in_step - floor(in_step)) * (1 << MYR_CYCLE_BITS)) : -1;
}

void myr_pool_write_playback_texels(const myr_pool *pool, uint32_t first, uint32_t end, float *texels) {
    memset(texels, 0, (size_t)(end - first) * MYR_PLAYBACK_TEXELS * 4 * sizeof *texels);
    for (uint32_t row = first; row < end; row++, texels += (size_t)MYR_PLAYBACK_TEXELS * 4) {
        if (myr_block_is_hole(pool->only_block, row)) continue;
        myr_sources sources = myr_pool_sources(pool, row);
        if (!sources.skeleton) continue;
        const myr_playback_row *stored = myr_pool_playback_row(pool, row);
        texels[0] = stored->start.steps;
        texels[1] = stored->start.seconds;
        texels[2] = stored->playback.weight;
        texels[3] = stored->playback.fade_rate;
        texels[4] = write_action(&stored->playback.current, sources, texels + 8);
        texels[5] = write_action(&stored->playback.previous, sources, texels + 12);
        texels[6] = (float)sources.skeleton->texels.address;
        texels[7] = (float)myr_frame_texel_count(sources.skeleton);
    }
}
