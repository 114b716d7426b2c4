/* How long the poses of instances last. */
#include "support/alloc_faults.h"
#include "support/pools.h"
#include "support/slider.h"

TEST(posing_an_instance_on_every_frame_takes_no_more_memory) {
    slider s = create_slider(NULL);
    size_t bytes = 0;
    for (int frame = 0; frame < 200; frame++) {
        CHECK_OK(pose_at(s.pool, s.handle, (float)frame));
        if (frame == 9) bytes = myr_bytes_in_use();
        CHECK_AT_MOST(s.pool->models->animations->texels->end, SLIDER_TEXELS + 2 * SLIDER_POSE_TEXELS);
    }
    CHECK_EQUAL(myr_bytes_in_use(), bytes);
    CHECK_OK(myr_pool_play(s.pool, s.handle, &(myr_play){.clip = SLIDE}));
    CHECK(!stored_poses(s.pool) && s.pool->models->animations->texels->end == SLIDER_TEXELS);
    myr_pool_destroy(s.pool);
}

TEST(the_poses_of_removed_instances_do_not_pile_up) {
    slider s = create_slider(NULL);
    CHECK_OK(pose_at(s.pool, s.handle, -1));
    for (int i = 0; i < 500; i++) {
        myr_handle handle = add_instance_of(s.pool, s.model);
        check_bone_at(s.pool, handle, 0, 0, 0);
        CHECK_OK(pose_at(s.pool, handle, (float)i));
        CHECK_OK(myr_pool_remove(s.pool, handle));
        CHECK_AT_MOST(stored_poses(s.pool), 20);
    }
    check_bone_at(s.pool, s.handle, -1, 0, 0);
    myr_pool_destroy(s.pool);
}

TEST(a_pose_lasts_only_while_the_instance_keeps_its_model) {
    slider s = create_slider(NULL);
    myr_model other;
    CHECK_OK(add_slider_model(s.pool, NULL, &other));
    CHECK_OK(pose_at(s.pool, s.handle, 3));
    CHECK_OK(myr_pool_set_model(s.pool, s.handle, s.model));
    check_bone_at(s.pool, s.handle, 3, 0, 0);
    CHECK_OK(myr_pool_set_model(s.pool, s.handle, other));
    check_bone_at(s.pool, s.handle, 0, 0, 0);
    CHECK_EQUAL(stored_poses(s.pool), 0);
    CHECK_OK(myr_pool_set_model(s.pool, s.handle, s.model));
    check_bone_at(s.pool, s.handle, 0, 0, 0);
    myr_pool_destroy(s.pool);
}

TEST(a_copy_has_a_clock_and_poses_of_its_own) {
    slider s = create_slider(NULL);
    myr_pool *copy = create_pool(0, 0.3);
    CHECK_OK(myr_pool_advance(s.pool, 100));
    CHECK_OK(pose_at(s.pool, s.handle, 8));
    CHECK_OK(myr_pool_play(s.pool, s.handle, &(myr_play){MYR_CLIP_REST, .fade = 1}));
    CHECK_OK(myr_pool_copy(copy, s.pool));
    CHECK_OK(myr_pool_advance(copy, 0.25));
    check_bone_at(s.pool, s.handle, 8, 0, 0);
    CHECK_OK(pose_at(s.pool, s.handle, 1));
    myr_pool_destroy(s.pool);
    check_bone_at(copy, s.handle, 6, 0, 0);
    myr_pool_destroy(copy);
}

static void check_unposed(const slider *s) {
    myr_pool_drop_unused_poses(s->pool);
    check_bone_at(s->pool, s->handle, 0, 0, 0);
    CHECK(!stored_poses(s->pool) && s->pool->models->animations->texels->end == SLIDER_TEXELS);
    CHECK(!myr_layout_offers(&s->pool->layout, MYR_COLUMN_PLAYBACK));
}

TEST(a_first_pose_that_runs_out_of_memory_leaves_no_column_and_no_texels) {
    slider s = create_slider(NULL);
    alloc_faults faults = {.enabled = true};
    float rows[MYR_AFFINE_FLOATS] = {0};
    FAIL_EACH_ALLOCATION(faults, pose_at(s.pool, s.handle, 3), check_unposed(&s));
    CHECK(faults.status == MYR_OK && faults.tries > 5);
    FAIL_EACH_ALLOCATION(faults, myr_pool_get_joints(s.pool, s.handle, rows), CHECK_EQUAL(rows[3], 0));
    CHECK(faults.status == MYR_OK && faults.tries > 2 && rows[3] == 3);
    myr_pool_destroy(s.pool);
}

TEST(a_pool_with_no_skeleton_has_no_animation_data) {
    myr_pool *pool = create_pool_with_models();
    myr_model model;
    CHECK_OK(myr_pool_add_model(pool, &(myr_model_desc){0}, &model));
    CHECK_OK(myr_pool_get_playback(pool, add_instance_of(pool, model), &(myr_playback){0}, NULL));
    CHECK_OK(myr_pool_advance(pool, 1));
    CHECK(!pool->models->animations && !pool->only_block->storage.columns[MYR_COLUMN_PLAYBACK]);
    myr_pool_destroy(pool);
}
