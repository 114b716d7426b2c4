#include "crowd.h"

#include "choices.h"
#include "pool/validate.h"

#include <stdlib.h>

crowd *crowd_create(uint32_t seed, bool with_faults) {
    seed_choices(seed);
    crowd *s = allocate(1, sizeof *s);
    s->faults.enabled = with_faults;
    myr_pool_desc desc = myr_pool_defaults();
    desc.capacity = seed % 3;
    desc.defragment_threshold = (double[]){0.3, 0, INFINITY}[seed / 2 % 3];
    CHECK_OK(myr_pool_create_with_models(&desc, &s->pool));
    CHECK_OK(myr_mesh_create(s->pool, NULL, &s->mesh));
    for (uint32_t i = 0; i < CROWD_CHARACTERS; i++) {
        roll_character(&s->characters[i], i ? MOST_BONES + 1 - i : 0, i == 2 ? 1 : MOST_CLIPS);
        CROWD_CALL(s, add_character(s->pool, &s->characters[i]));
    }
    return s;
}

void crowd_destroy(crowd *s) {
    myr_mesh_destroy(s->mesh);
    myr_pool_destroy(s->pool);
    free(s);
}

void crowd_run(void (*check)(crowd *), uint32_t seeds, uint32_t steps, bool with_faults) {
    for (uint32_t seed = 1; seed <= seeds; seed++) {
        crowd *s = crowd_create(seed, with_faults);
        for (uint32_t step = 0; step < steps; step++) {
            crowd_edit(s);
            if (s->count) check(s);
        }
        crowd_destroy(s);
    }
}

double time_in_clip(const character *c, const plain_action *action, double time) {
    double duration = action->clip < 0 ? 0 : c->clips[action->clip].duration;
    if (action->loop && duration > 0) return time - duration * floor(time / duration);
    return time < 0 ? 0 : fmin(time, duration);
}

static plain_action action_after(const member *m, plain_action action, double seconds) {
    action.time = time_in_clip(m->kind, &action, action.time + seconds * action.speed);
    return action;
}

plain_playback playback_now(const crowd *s, const member *m) {
    plain_playback now = m->playback;
    double seconds = s->clock - m->start;
    now.current = action_after(m, now.current, seconds);
    now.previous = action_after(m, now.previous, seconds);
    now.weight = fmax(now.weight + seconds * now.fade_rate, 0);
    return now.weight < 1 ? now : only_playing(now.current);
}

static plain_pose pose_of_action(const member *m, const plain_action *action) {
    return action->clip == MYR_CLIP_POSE ? m->pose : pose_in_clip(m->kind, action->clip, action->time);
}

plain_pose pose_now(const crowd *s, const member *m) {
    plain_playback now = playback_now(s, m);
    plain_pose from = pose_of_action(m, &now.previous), to = pose_of_action(m, &now.current);
    return now.weight < 1 ? mix_poses(m->kind, &from, &to, now.weight) : to;
}

void place_member_vertex(const member *m, const plain_pose *pose, uint32_t part, uint32_t vertex, double point[3]) {
    double matrix[16];
    myr_widen(m->matrix, 16, matrix);
    place_vertex(m->kind, pose, part, vertex, point);
    myr_transform(matrix, point, 1, point);
}

static void compare_action(const myr_action *actual, const plain_action *expected) {
    CHECK_EQUAL(actual->clip, expected->clip);
    CHECK_EQUAL(actual->time, expected->time);
    CHECK_EQUAL(actual->speed, expected->speed);
    CHECK_EQUAL(actual->loop, expected->loop);
}

static void compare_bones(const crowd *s, const member *m) {
    plain_pose pose = pose_now(s, m);
    float rows[MOST_JOINTS][MYR_AFFINE_FLOATS];
    double placement[16], matrix[16];
    myr_widen(m->matrix, 16, placement);
    CHECK_OK(myr_pool_get_joints(s->pool, m->handle, *rows));
    for (uint32_t joint = 0; joint < 2 * m->kind->bone_count; joint++)
        check_joint(m->kind, &pose, joint, rows[joint], 1e-4);
    for (uint32_t bone = 0; bone < m->kind->bone_count; bone++) {
        double actual[3] = {1, 2, -1}, expected[3] = {1, 2, -1};
        CHECK_OK(myr_pool_get_bone(s->pool, m->handle, bone, matrix));
        myr_transform(matrix, actual, 1, actual);
        move_by_bone(m->kind, &pose, bone, expected);
        myr_transform(placement, expected, 1, expected);
        for (int axis = 0; axis < 3; axis++) CHECK_NEAR(actual[axis], expected[axis], 1e-4);
    }
}

void crowd_compare(crowd *s) {
    CHECK(!myr_pool_validate(s->pool));
    CHECK_EQUAL(myr_pool_instance_count(s->pool), s->count);
    EACH_MEMBER(m, s) {
        plain_playback expected = playback_now(s, m);
        myr_playback actual;
        myr_model number;
        CHECK_OK(myr_pool_get_model(s->pool, m->handle, &number));
        CHECK_EQUAL(number, m->kind->number);
        CHECK_OK(myr_pool_get_playback(s->pool, m->handle, &actual, NULL));
        compare_action(&actual.current, &expected.current);
        compare_action(&actual.previous, &expected.previous);
        CHECK_EQUAL(actual.weight, expected.weight);
        CHECK_EQUAL(actual.fade_rate, expected.fade_rate);
        compare_bones(s, m);
    }
}
