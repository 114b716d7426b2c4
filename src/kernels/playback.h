/* What an instance plays. It is kept as of the moment of its last change, so time passes without touching it. */
#pragma once

#include "kernels/pose.h"

/* Values of an action's `clip` for the rest pose and for the instance's own pose. Others count the model's clips. */
enum { MYR_CLIP_REST = -1, MYR_CLIP_POSE = -2 };

/* Shaders have only floats, so a time on the clock is whole steps of this many seconds, and the rest. */
enum { MYR_CLOCK_STEP = 64, MYR_CLOCK_LIMIT = 1 << 30 };

typedef struct myr_clock {
    float steps, seconds;
} myr_clock;

typedef struct myr_action {
    float clip, time, speed, loop;
} myr_action;

/* Snapshots store this struct as it is. At most one of the two actions is a pose. */
typedef struct myr_playback {
    myr_action current, previous;
    float weight;    /* of the current action; 1 when no fade is under way */
    float fade_rate; /* by which the weight grows in a second */
} myr_playback;

#define MYR_RESTING \
    { MYR_CLIP_REST, 0, 1, 1 }

/* Where the actions of a playback find their frames. */
typedef struct myr_sources {
    myr_skeleton *skeleton; /* NULL for a model without one */
    const myr_pose *pose;   /* of that skeleton, or NULL */
} myr_sources;

myr_clock myr_clock_of(double seconds);
/* `seconds` later, with its times brought within the clips. What the sources lack becomes the rest pose. */
myr_playback myr_playback_advance(myr_playback playback, myr_sources sources, double seconds);
/* Wraps a time into the action's clip, or clamps it. */
float myr_action_time(const myr_action *action, const myr_skeleton *skeleton, double time);
/* The frames to blend. The playback was advanced with the same sources, which have a skeleton. */
myr_blend myr_playback_blend(const myr_playback *playback, myr_sources sources);

static inline double myr_clock_since(myr_clock now, myr_clock start) {
    return ((double)now.steps - start.steps) * MYR_CLOCK_STEP + ((double)now.seconds - start.seconds);
}

static inline myr_playback myr_playback_of(myr_action action) {
    return (myr_playback){action, MYR_RESTING, 1, 0};
}

static inline bool myr_playback_has_pose(const myr_playback *playback) {
    return playback->current.clip == MYR_CLIP_POSE || playback->previous.clip == MYR_CLIP_POSE;
}

/* The clip with that position, if the skeleton, which may be NULL, has one. */
static inline const myr_clip *myr_clip_at(const myr_skeleton *skeleton, float clip) {
    bool exists = skeleton && clip >= 0 && clip < (float)skeleton->clip_count && clip == floorf(clip);
    return exists ? &skeleton->clips[(uint32_t)clip] : NULL;
}
