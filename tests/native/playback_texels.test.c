/* Copies of the two animation textures that take only what is reported as changed, read as the shaders of
 * bindings/three/animation/skinShaders.ts read them. Times and addresses are worked out in floats, as there. */
#include "spatial/playback_texels.h"

#include "spatial/instance_texels.h"
#include "support/choices.h"
#include "support/crowd.h"

#include <stdlib.h>

enum { MOST_ROWS = 256, MOST_TEXELS = 8192, CYCLE = 1 << MYR_CYCLE_BITS };

static const double DAY = 86400, YEAR = 365 * 86400.0;

typedef struct textures {
    myr_texel_tracker *tracker;
    double serial;
    myr_clock clock;
    float playbacks[MOST_ROWS][MYR_PLAYBACK_TEXELS][4], frames[MOST_TEXELS][4];
} textures;

/* The addresses of two frames, and the share of the second. */
typedef struct moment {
    float from, to, share;
} moment;

typedef struct shaded {
    moment current, previous;
    float weight, skeleton;
} shaded;

static textures *create_textures(void) {
    textures *t = allocate(1, sizeof *t);
    fail_allocation_after(0);
    CHECK(ran_out(myr_playback_tracker_create(&t->tracker)));
    CHECK_OK(myr_playback_tracker_create(&t->tracker));
    return t;
}

static void destroy_textures(textures *t) {
    myr_texel_tracker_destroy(t->tracker);
    free(t);
}

/* Returns the number of texels written. */
static uint32_t upload(textures *t, myr_pool *pool) {
    myr_range ranges[MYR_MAX_RANGES];
    uint32_t count = 0, written = 0, cursor = 0;
    CHECK_OK(myr_texel_tracker_take_changes(t->tracker, pool, ranges, &count));
    for (const myr_range *range = ranges; range < ranges + count; range++) {
        CHECK_AT_MOST(range->end, MOST_ROWS);
        myr_pool_write_playback_texels(pool, range->first, range->end, *t->playbacks[range->first]);
        written += (range->end - range->first) * MYR_PLAYBACK_TEXELS;
    }
    myr_animation_state state = myr_pool_animation_state(pool);
    CHECK_AT_MOST(state.texel_count, MOST_TEXELS);
    for (const myr_texels *next; (next = myr_animations_next_texels(state.animations, t->serial, &cursor));) {
        CHECK_AT_MOST(next->address + next->count, state.texel_count);
        memcpy(t->frames[next->address], next->values, next->count * sizeof *t->frames);
        written += next->count;
    }
    t->serial = state.last_serial;
    t->clock = state.clock;
    return written;
}

static moment find_moment(const float action[4], float in_step, float frame_texels, myr_clock since) {
    float cycles = fminf(fmaxf(action[2] + action[3] * (since.steps * MYR_CLOCK_STEP + since.seconds), 0), 1);
    if (in_step >= 0) {
        uint32_t in_steps = (uint32_t)(int32_t)since.steps * (uint32_t)in_step & (CYCLE - 1);
        cycles = action[2] + action[3] * since.seconds + (float)in_steps / CYCLE;
        cycles -= floorf(cycles);
    }
    float place = cycles * action[1], frame = floorf(place);
    CHECK(frame >= 0 && frame <= action[1]);
    return (moment){action[0] + frame * frame_texels, action[0] + fminf(frame + 1, action[1]) * frame_texels,
                    place - frame};
}

static shaded shade(const textures *t, const myr_pool *pool, myr_handle handle) {
    const float(*row)[4] = t->playbacks[myr_entry_row(myr_handles_entry(&pool->handles, handle))];
    const myr_clock since = {t->clock.steps - row[0][0], t->clock.seconds - row[0][1]};
    return (shaded){find_moment(row[2], row[1][0], row[1][3], since), find_moment(row[3], row[1][1], row[1][3], since),
                    fmaxf(row[0][2] + row[0][3] * (since.steps * MYR_CLOCK_STEP + since.seconds), 0), row[1][2]};
}

static const float *texel(const textures *t, float address, uint32_t offset) {
    return t->frames[(uint32_t)address + offset];
}

/* Follows the joint's chain of bones in a frame, as a cross-fade does, and checks their transforms. */
static void check_chain(const textures *t, const character *c, uint32_t bone, float at, float frame,
                        const plain_pose *pose) {
    for (; bone != MYR_NONE; bone = c->parents[bone]) {
        const plain_bone *expected = &pose->bones[bone];
        double cosine = 0;
        CHECK(at >= 0);
        for (int i = 0; i < 3; i++) {
            CHECK_NEAR(texel(t, frame + at, 0)[i], expected->position[i], 1e-5);
            CHECK_NEAR(texel(t, frame + at, 2)[i], expected->scale[i], 1e-5);
        }
        for (int i = 0; i < 4; i++) cosine += texel(t, frame + at, 1)[i] * expected->quaternion[i];
        CHECK_NEAR(fabs(cosine), 1, 1e-6);
        CHECK_AT_MOST(texel(t, frame + at, 0)[3], at - 3);
        at = texel(t, frame + at, 0)[3];
    }
    CHECK(at < 0);
}

static void check_frame(const textures *t, const character *c, float skeleton, float frame, const plain_pose *pose) {
    for (uint32_t joint = 0; joint < 2 * c->bone_count; joint++) {
        check_joint(c, pose, joint, texel(t, frame, 3 * joint), 1e-4);
        check_chain(t, c, c->joints[joint].bone, *texel(t, skeleton, joint * MYR_JOINT_TEXELS + 6), frame, pose);
    }
}

/* The moment is at the action's time, and its two frames hold the poses on either side of that. */
static void check_moment(const textures *t, const member *m, float skeleton, moment at, const plain_action *action) {
    const character *c = m->kind;
    plain_pose from = action->clip == MYR_CLIP_POSE ? m->pose : pose_in_clip(c, action->clip, 0), to = from;
    if (action->clip >= 0 && c->clips[action->clip].intervals) {
        const myr_clip *clip = &c->clips[action->clip];
        double frame_texels = 9.0 * c->bone_count, step = clip->duration / clip->intervals;
        double frame = (at.from - skeleton - 2.0 * c->bone_count * MYR_JOINT_TEXELS) / frame_texels - clip->first_frame;
        double error = (frame + at.share) * step - action->time;
        CHECK_NEAR(action->loop ? remainder(error, clip->duration) : error, 0, 1e-4);
        from = pose_in_clip(c, action->clip, frame * step);
        to = pose_in_clip(c, action->clip, fmin(frame + 1, clip->intervals) * step);
    }
    check_frame(t, c, skeleton, at.from, &from);
    check_frame(t, c, skeleton, at.to, &to);
}

static void check_member(const textures *t, const crowd *s, const member *m) {
    plain_playback now = playback_now(s, m);
    shaded seen = shade(t, s->pool, m->handle);
    CHECK_EQUAL(fminf(seen.weight, 1), now.weight);
    check_moment(t, m, seen.skeleton, seen.current, &now.current);
    if (now.weight < 1) check_moment(t, m, seen.skeleton, seen.previous, &now.previous);
    for (uint32_t joint = 0; joint < 2 * m->kind->bone_count; joint++) {
        for (uint32_t i = 0; i < 12; i++) {
            uint32_t first = joint * MYR_JOINT_TEXELS, row = i % 3, column = i / 3;
            CHECK_EQUAL(texel(t, seen.skeleton, first + row)[column],
                        (float)m->kind->joints[joint].before[4 * column + row]);
            CHECK_EQUAL(texel(t, seen.skeleton, first + 3 + row)[column],
                        (float)m->kind->joints[joint].after[4 * column + row]);
        }
    }
}

TEST(the_animation_textures_follow_random_edits_and_time_alone_uploads_nothing) {
    for (uint32_t seed = 1; seed <= 6; seed++) {
        crowd *s = crowd_create(seed, false);
        textures *t = create_textures();
        for (uint32_t step = 0; step < 250; step++) {
            crowd_edit(s);
            if (one_in(2)) continue;
            upload(t, s->pool);
            CHECK_OK(myr_pool_advance(s->pool, 0.03125));
            s->clock += 0.03125;
            CHECK_EQUAL(upload(t, s->pool), 0);
            EACH_MEMBER(m, s) {
                if (m->kind->bone_count) check_member(t, s, m);
            }
        }
        destroy_textures(t);
        crowd_destroy(s);
    }
}

/* How far through SLIDE a shader draws the instance after that many more seconds, from 0 to 1. */
static double cycles_after(textures *t, const slider *s, double seconds) {
    CHECK_OK(myr_pool_advance(s->pool, seconds));
    upload(t, s->pool);
    moment at = shade(t, s->pool, s->handle).current;
    return (texel(t, at.from, 0)[3] * (1 - at.share) + texel(t, at.to, 0)[3] * at.share) / 20.0;
}

TEST(a_shader_moves_evenly_after_a_day_and_after_a_year) {
    const double waits[] = {0, DAY, YEAR, -YEAR};
    for (uint32_t i = 0; i < 10 * COUNT_OF(waits); i++) {
        slider s = create_slider(NULL);
        textures *t = create_textures();
        double speed = uniform(-3, 3), start = uniform(0, 64), wait = waits[i % COUNT_OF(waits)];
        CHECK_OK(myr_pool_advance(s.pool, start));
        CHECK_OK(myr_pool_play(s.pool, s.handle, &(myr_play){SLIDE, .time = 1, .speed = speed, .loop = true}));
        /* The frames cross a step of the clock. Each step before has cost at most half of the fraction's last bit. */
        double seconds = wait + MYR_CLOCK_STEP - 0.5 - start, last = cycles_after(t, &s, seconds);
        double drift = fabs(wait) / MYR_CLOCK_STEP * 0.5 / CYCLE;
        CHECK_NEAR(remainder(last - (1 + seconds * speed) / 2, 1), 0, 2e-5 + drift);
        for (int frame = 0; frame < 60; frame++) {
            double cycles = cycles_after(t, &s, 1 / 60.0);
            CHECK_NEAR(remainder(cycles - last, 1), speed / 60 / 2, 3e-5);
            last = cycles;
        }
        destroy_textures(t);
        myr_pool_destroy(s.pool);
    }
}

TEST(a_shader_times_a_late_clip_and_a_late_fade_as_well_as_early_ones) {
    slider s = create_slider(NULL);
    textures *t = create_textures();
    CHECK_OK(myr_pool_advance(s.pool, YEAR + 63.9));
    CHECK_OK(myr_pool_play(s.pool, s.handle, &(myr_play){SLIDE, .speed = 1, .fade = 0.5}));
    for (int frame = 1; frame <= 150; frame++) {
        CHECK_NEAR(cycles_after(t, &s, 1 / 60.0), fmin(frame / 120.0, 1), 1e-5);
        CHECK_NEAR(shade(t, s.pool, s.handle).weight, frame / 30.0, 2e-5);
    }
    CHECK_EQUAL(cycles_after(t, &s, YEAR), 1);
    destroy_textures(t);
    myr_pool_destroy(s.pool);
}

TEST(the_highest_speed_keeps_a_shader_within_the_clip) {
    slider s = create_slider(NULL);
    textures *t = create_textures();
    for (int i = 0; i < 4; i++) {
        CHECK_OK(myr_pool_play(s.pool, s.handle, &(myr_play){SLIDE, .speed = i < 2 ? 3e38 : -3e38, .loop = i % 2}));
        CHECK_NEAR(cycles_after(t, &s, YEAR + 10.1), 0.5, 0.5);
    }
    destroy_textures(t);
    myr_pool_destroy(s.pool);
}
