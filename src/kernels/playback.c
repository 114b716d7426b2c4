#include "kernels/playback.h"

myr_clock myr_clock_of(double seconds) {
    double steps = floor(seconds / MYR_CLOCK_STEP);
    return (myr_clock){(float)steps, (float)(seconds - steps * MYR_CLOCK_STEP)};
}

float myr_action_time(const myr_action *action, const myr_skeleton *skeleton, double time) {
    const myr_clip *clip = myr_clip_at(skeleton, action->clip);
    if (!clip || !clip->intervals) return 0;
    if (!action->loop) return (float)fmin(fmax(time, 0), clip->duration);
    double within = fmod(time, clip->duration);
    /* A time that rounds up to the end would wrap around when it is next read. */
    float rounded = (float)(within < 0 ? within + clip->duration : within + 0);
    return rounded < clip->duration ? rounded : nextafterf((float)clip->duration, 0);
}

static myr_action advance_action(myr_action action, myr_sources sources, double seconds) {
    bool exists =
        action.clip == MYR_CLIP_POSE ? sources.pose != NULL : myr_clip_at(sources.skeleton, action.clip) != NULL;
    if (!exists) action.clip = MYR_CLIP_REST;
    action.time = myr_action_time(&action, sources.skeleton, action.time + seconds * action.speed);
    return action;
}

myr_playback myr_playback_advance(myr_playback playback, myr_sources sources, double seconds) {
    myr_action current = advance_action(playback.current, sources, seconds);
    float weight = (float)fmax(playback.weight + seconds * playback.fade_rate, 0);
    if (weight >= 1) return myr_playback_of(current);
    return (myr_playback){current, advance_action(playback.previous, sources, seconds), weight, playback.fade_rate};
}

static myr_sample sample_action(const myr_action *action, myr_sources sources) {
    const myr_clip *clip = myr_clip_at(sources.skeleton, action->clip);
    if (clip) return myr_skeleton_sample(sources.skeleton, (uint32_t)action->clip, fmin(action->time, clip->duration));
    if (action->clip == MYR_CLIP_POSE) return myr_frame_sample(sources.skeleton, sources.pose->texels.values);
    return myr_skeleton_rest(sources.skeleton);
}

myr_blend myr_playback_blend(const myr_playback *playback, myr_sources sources) {
    return (myr_blend){sample_action(&playback->previous, sources), sample_action(&playback->current, sources),
                       playback->weight};
}
