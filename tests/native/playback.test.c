/* Playing, looping and fading, against times and places that are written out as numbers. */
#include "support/slider.h"

static const double QUARTER_TURN = 1.5707963267948966, DAY = 86400, YEAR = 365 * 86400.0;

static void play(const slider *s, myr_play asked) {
    CHECK_OK(myr_pool_play(s->pool, s->handle, &asked));
}

static void check_after(const slider *s, double seconds, double x, double y, double z) {
    CHECK_OK(myr_pool_advance(s->pool, seconds));
    check_bone_at(s->pool, s->handle, x, y, z);
}

static void check_angle(const slider *s, double quarter_turns) {
    double matrix[16];
    CHECK_OK(myr_pool_get_bone(s->pool, s->handle, 0, matrix));
    CHECK_NEAR(matrix[0], cos(quarter_turns * QUARTER_TURN), 1e-6);
    CHECK_NEAR(matrix[1], sin(quarter_turns * QUARTER_TURN), 1e-6);
}

static myr_playback playback_of(const slider *s) {
    myr_playback playback;
    CHECK_OK(myr_pool_get_playback(s->pool, s->handle, &playback, NULL));
    return playback;
}

TEST(an_instance_rests_until_it_plays_and_time_passes_without_an_edit) {
    slider s = create_slider(NULL);
    check_after(&s, 5, 0, 0, 0);
    CHECK(playback_of(&s).current.clip == MYR_CLIP_REST && !myr_layout_uses(&s.pool->layout, MYR_COLUMN_PLAYBACK));
    play(&s, (myr_play){SLIDE, .time = 0.1, .speed = 1, .loop = true});
    uint32_t version = s.pool->version;
    for (int i = 1; i < 19; i++) check_after(&s, 0.1, 1 + i, 0, 0);
    CHECK_EQUAL(s.pool->version, version);
    play(&s, (myr_play){.clip = MYR_CLIP_REST});
    check_after(&s, 1, 0, 0, 0);
    myr_pool_destroy(s.pool);
}

TEST(a_looping_clip_wraps_both_ways) {
    slider s = create_slider(NULL);
    play(&s, (myr_play){SLIDE, .time = -4.5, .speed = 2, .loop = true});
    check_after(&s, 0, 15, 0, 0);
    check_after(&s, 0.25, 0, 0, 0);
    check_after(&s, 3.2, 4, 0, 0);
    check_after(&s, -0.3, 18, 0, 0);
    play(&s, (myr_play){SLIDE, .speed = -1, .loop = true});
    check_after(&s, 0.3, 17, 0, 0);
    myr_pool_destroy(s.pool);
}

TEST(a_time_just_short_of_the_end_does_not_wrap_by_rounding) {
    slider s = create_slider(NULL);
    play(&s, (myr_play){SLIDE, .time = -1e-12, .loop = true});
    check_after(&s, 0, 20, 0, 0);
    CHECK(playback_of(&s).current.time < 2);
    myr_pool_destroy(s.pool);
}

TEST(a_clip_that_does_not_loop_holds_its_ends) {
    slider s = create_slider(NULL);
    play(&s, (myr_play){SLIDE, .time = -3, .speed = 1});
    check_after(&s, 1.5, 15, 0, 0);
    check_after(&s, 100, 20, 0, 0);
    CHECK_EQUAL(playback_of(&s).current.time, 2);
    play(&s, (myr_play){SLIDE, .time = 9, .speed = -0.5});
    check_after(&s, 1, 15, 0, 0);
    check_after(&s, 100, 0, 0, 0);
    myr_pool_destroy(s.pool);
}

TEST(a_clip_of_no_duration_shows_its_one_frame) {
    slider s = create_slider(NULL);
    for (int loop = 0; loop < 2; loop++) {
        play(&s, (myr_play){STILL, .time = 3, .speed = 1, .loop = loop});
        check_after(&s, 0.7, 0, 0, 7);
        CHECK_EQUAL(playback_of(&s).current.time, 0);
    }
    myr_pool_destroy(s.pool);
}

TEST(a_bone_turns_at_an_even_speed_between_two_frames) {
    slider s = create_slider(NULL);
    play(&s, (myr_play){TURN, .speed = 1});
    for (int i = 1; i <= 10; i++) {
        check_after(&s, 0.1, 0, 4, 0);
        check_angle(&s, i / 10.0);
    }
    myr_pool_destroy(s.pool);
}

TEST(a_fade_takes_the_shorter_way_and_a_quaternion_of_no_length_is_no_rotation) {
    slider s = create_slider(NULL);
    /* Three quarter turns, which is one backwards. */
    CHECK_OK(myr_pool_set_pose(s.pool, s.handle, (float[]){0, 0, 0, 0, 0, 3, -3, 1, 1, 1}));
    play(&s, (myr_play){MYR_CLIP_REST, .fade = 1});
    check_after(&s, 0.25, 0, 0, 0);
    check_angle(&s, -0.75);
    CHECK_OK(myr_pool_set_pose(s.pool, s.handle, (float[]){0, 0, 0, 0, 0, 0, 0, 1, 1, 1}));
    check_angle(&s, 0);
    myr_pool_destroy(s.pool);
}

TEST(both_clips_play_on_during_a_fade) {
    slider s = create_slider(NULL);
    play(&s, (myr_play){SLIDE, .time = 1, .speed = 1, .loop = true});
    play(&s, (myr_play){TURN, .speed = 0.5, .fade = 2});
    check_after(&s, 0, 10, 0, 0);
    check_after(&s, 0.5, 15 * 0.75, 4 * 0.25, 0);
    check_angle(&s, 0.25 * 0.25);
    check_after(&s, 1, 5 * 0.25, 4 * 0.75, 0);
    check_after(&s, 0.5, 0, 4, 0);
    myr_playback ended = playback_of(&s);
    CHECK(ended.weight == 1 && ended.fade_rate == 0 && ended.previous.clip == MYR_CLIP_REST && !stored_poses(s.pool));
    myr_pool_destroy(s.pool);
}

TEST(an_interrupted_fade_goes_on_from_the_pose_that_it_had_reached) {
    slider s = create_slider(NULL);
    play(&s, (myr_play){SLIDE, .speed = 1, .loop = true});
    play(&s, (myr_play){STILL, .fade = 2});
    check_after(&s, 1, 5, 0, 3.5);
    play(&s, (myr_play){TURN, .fade = 1});
    check_after(&s, 0, 5, 0, 3.5);
    check_after(&s, 0.2, 4, 0.8, 2.8);
    play(&s, (myr_play){MYR_CLIP_REST, .fade = 1});
    check_after(&s, 0.5, 2, 0.4, 1.4);
    CHECK_EQUAL(stored_poses(s.pool), 1);
    myr_pool_destroy(s.pool);
}

TEST(a_fade_that_has_not_begun_is_replaced_and_the_old_clip_plays_on) {
    slider s = create_slider(NULL);
    play(&s, (myr_play){SLIDE, .speed = 1, .loop = true});
    play(&s, (myr_play){TURN, .fade = 5});
    play(&s, (myr_play){STILL, .fade = 2});
    check_after(&s, 1, 5, 0, 3.5);
    CHECK_EQUAL(stored_poses(s.pool), 0);
    play(&s, (myr_play){TURN, .fade = 1e-300});
    check_after(&s, 0, 0, 4, 0);
    myr_pool_destroy(s.pool);
}

TEST(small_steps_and_fades_keep_their_size_after_a_day_and_after_a_year) {
    const double waits[] = {DAY, YEAR, -YEAR};
    for (uint32_t i = 0; i < COUNT_OF(waits); i++) {
        slider s = create_slider(NULL);
        play(&s, (myr_play){SLIDE, .time = 0.3, .speed = 1, .loop = true});
        check_after(&s, waits[i], 3, 0, 0);
        for (int step = 1; step <= 100; step++) check_after(&s, 0.001, 3 + step * 0.01, 0, 0);
        play(&s, (myr_play){STILL, .fade = 0.2});
        check_after(&s, 0.1, 2.5, 0, 3.5);
        myr_pool_destroy(s.pool);
    }
}

TEST(a_bulk_call_without_clips_changes_only_what_it_gives) {
    slider s = create_slider(NULL);
    const myr_plays faster = {1, .speeds = &(double){4}}, rewound = {1, .times = &(double){2.25}};
    CHECK_OK(pose_at(s.pool, s.handle, -10));
    play(&s, (myr_play){SLIDE, .speed = 1, .fade = 1, .loop = true});
    check_after(&s, 0.5, -5 + 2.5, 0, 0);
    CHECK_OK(myr_pool_prepare_plays(s.pool, &s.handle, NULL, &faster));
    myr_pool_play_many(s.pool, &s.handle, &faster);
    check_after(&s, 0.25, -2.5 + 15 * 0.75, 0, 0);
    CHECK_OK(myr_pool_prepare_plays(s.pool, &s.handle, NULL, &rewound));
    myr_pool_play_many(s.pool, &s.handle, &rewound);
    check_after(&s, 0.25, 12.5, 0, 0);
    myr_pool_destroy(s.pool);
}
