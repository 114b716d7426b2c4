/* What the calls that animate refuse. Each refusal leaves the instance as it was. */
#include "support/pools.h"
#include "support/slider.h"

static const myr_status NO_CLIP = MYR_ERROR_NO_SUCH_CLIP, NOT_FINITE = MYR_ERROR_NOT_FINITE;

static slider create_posed(myr_geometry *geometry) {
    slider s = create_slider(geometry);
    CHECK_OK(pose_at(s.pool, s.handle, 3));
    return s;
}

static void check_still_posed(slider *s) {
    check_bone_at(s->pool, s->handle, 3, 0, 0);
    CHECK_EQUAL(stored_poses(s->pool), 1);
    myr_pool_destroy(s->pool);
}

TEST(a_clip_that_the_model_lacks_is_refused) {
    slider s = create_posed(NULL);
    const double clips[] = {SLIDER_CLIPS, MYR_CLIP_POSE, 0.5, 1 + 1e-12, 1e300, NAN, -INFINITY};
    const myr_handle handles[] = {s.handle, s.handle};
    const float models[] = {(float)s.model, (float)s.model};
    for (uint32_t i = 0; i < COUNT_OF(clips); i++) {
        const myr_plays plays = {2, .clips = (double[]){SLIDE, clips[i]}};
        CHECK_REFUSED(myr_pool_play(s.pool, s.handle, &(myr_play){.clip = clips[i]}), NO_CLIP, "clip");
        CHECK_REFUSED(myr_pool_prepare_plays(s.pool, handles, NULL, &plays), NO_CLIP, "clips");
        CHECK_REFUSED(myr_pool_prepare_plays(s.pool, NULL, models, &plays), NO_CLIP, "clips");
        CHECK_EQUAL(myr_last_error().position, 1);
    }
    check_still_posed(&s);
}

TEST(a_bulk_call_checks_clips_against_the_models_that_the_instances_will_have) {
    slider s = create_posed(NULL);
    const myr_plays plays = {1, .clips = &(double){TURN}};
    myr_model plain;
    CHECK_OK(myr_pool_add_model(s.pool, &(myr_model_desc){0}, &plain));
    myr_handle other = add_instance_of(s.pool, plain);
    CHECK_REFUSED(myr_pool_play(s.pool, other, &(myr_play){.clip = 0}), NO_CLIP, "clip");
    CHECK_REFUSED(myr_pool_prepare_plays(s.pool, &s.handle, &(float){(float)plain}, &plays), NO_CLIP, "clips");
    CHECK_REFUSED(myr_pool_prepare_plays(s.pool, NULL, &(float){9}, &plays), MYR_ERROR_NO_SUCH_MODEL, "models");
    CHECK_OK(myr_pool_prepare_plays(s.pool, &other, &(float){(float)s.model}, &plays));
    check_still_posed(&s);
}

TEST(times_speeds_and_fades_that_floats_cannot_hold_are_refused) {
    slider s = create_posed(NULL);
    const double values[] = {NAN, INFINITY, -1e39};
    for (const double *bad = values; bad < values + COUNT_OF(values); bad++) {
        CHECK_REFUSED(myr_pool_play(s.pool, s.handle, &(myr_play){.time = *bad}), NOT_FINITE, "time");
        CHECK_REFUSED(myr_pool_play(s.pool, s.handle, &(myr_play){.speed = *bad}), NOT_FINITE, "speed");
        CHECK_REFUSED(myr_pool_play(s.pool, s.handle, &(myr_play){.fade = *bad}), NOT_FINITE, "fade");
        CHECK_REFUSED(myr_pool_advance(s.pool, *bad), NOT_FINITE, "seconds");
        CHECK_REFUSED(myr_pool_prepare_plays(s.pool, &s.handle, NULL, &(myr_plays){1, .times = bad}), NOT_FINITE,
                      "times");
        CHECK_REFUSED(myr_pool_prepare_plays(s.pool, &s.handle, NULL, &(myr_plays){1, .speeds = bad}), NOT_FINITE,
                      "speeds");
    }
    CHECK_REFUSED(myr_pool_play(s.pool, s.handle, &(myr_play){.fade = -1}), MYR_ERROR_OUT_OF_RANGE, "fade");
    CHECK_EQUAL(s.pool->models->clock, 0);
    check_still_posed(&s);
}

TEST(a_pose_that_is_not_finite_or_reaches_past_floats_is_refused) {
    myr_geometry *cube = create_cube(1);
    slider s = create_posed(cube);
    for (int i = 0; i < MYR_TRANSFORM_FLOATS; i++) {
        float transform[MYR_TRANSFORM_FLOATS] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1};
        transform[i] = i % 2 ? NAN : INFINITY;
        CHECK_REFUSED(myr_pool_set_pose(s.pool, s.handle, transform), NOT_FINITE, "a bone's transform");
    }
    const float huge[] = {0, 0, 0, 0, 0, 0, 1, 3e38F, 1, 1};
    CHECK_REFUSED(myr_pool_set_pose(s.pool, s.handle, huge), NOT_FINITE, "reach of the bones");
    check_still_posed(&s);
    myr_geometry_destroy(cube);
}

TEST(a_removed_instance_is_refused_by_every_call_that_animates) {
    slider s = create_posed(NULL);
    myr_handle gone = add_instance_of(s.pool, s.model);
    float rows[MYR_AFFINE_FLOATS];
    double matrix[16];
    CHECK_OK(myr_pool_remove(s.pool, gone));
    const myr_status stale = myr_pool_remove(s.pool, gone);
    CHECK(stale != MYR_OK);
    CHECK_EQUAL(myr_pool_play(s.pool, gone, &(myr_play){0}), stale);
    CHECK_EQUAL(pose_at(s.pool, gone, 1), stale);
    CHECK_EQUAL(myr_pool_prepare_plays(s.pool, (myr_handle[]){s.handle, gone}, NULL, &(myr_plays){.count = 2}), stale);
    CHECK_EQUAL(myr_pool_get_playback(s.pool, gone, &(myr_playback){0}, NULL), stale);
    CHECK_EQUAL(myr_pool_get_bone(s.pool, gone, 0, matrix), stale);
    CHECK_EQUAL(myr_pool_get_joints(s.pool, gone, rows), stale);
    check_still_posed(&s);
}

TEST(a_record_of_a_missing_model_or_of_another_skeleton_is_refused) {
    slider s = create_posed(NULL);
    const myr_playback posing = myr_playback_of((myr_action){MYR_CLIP_POSE, 0, 1, 1});
    const float bones[2 * MYR_TRANSFORM_FLOATS] = {0};
    myr_playback_row row;
    myr_model plain;
    CHECK_OK(myr_pool_add_model(s.pool, &(myr_model_desc){0}, &plain));
    CHECK_REFUSED(myr_pool_playback_for_record(s.pool, 9, s.handle, &posing, bones, 1, &row), MYR_ERROR_NO_SUCH_MODEL,
                  "model");
    CHECK_REFUSED(myr_pool_playback_for_record(s.pool, s.model, s.handle, &posing, bones, 2, &row),
                  MYR_ERROR_OUT_OF_RANGE, "number of bones");
    CHECK_REFUSED(myr_pool_playback_for_record(s.pool, plain, s.handle, &posing, bones, 0, &row),
                  MYR_ERROR_OUT_OF_RANGE, "number of bones");
    check_still_posed(&s);
}
