/* The limits on bones, on the animation texture and on the clock. */
#include "support/pools.h"
#include "support/slider.h"

#include <stdlib.h>

static const myr_status RANGE = MYR_ERROR_OUT_OF_RANGE;

/* One frame of a chain in which each bone is `step` further along x. `geometry` follows the last. */
static myr_status add_chain(myr_pool *pool, uint32_t bone_count, float step, myr_geometry *geometry, myr_model *model) {
    uint32_t *parents = allocate(bone_count, sizeof *parents);
    float(*transforms)[MYR_TRANSFORM_FLOATS] = allocate(bone_count, sizeof *transforms);
    for (uint32_t i = 0; i < bone_count; i++) {
        parents[i] = i ? i - 1 : MYR_NONE;
        memcpy(transforms[i], (float[]){step, 0, 0, 0, 0, 0, 1, 1, 1, 1}, sizeof *transforms);
    }
    const myr_joint joint = {MYR_IDENTITY, MYR_IDENTITY, bone_count - 1};
    const myr_skeleton_desc bones = {bone_count, 1, 0, 1, parents, &joint, NULL, *transforms};
    const myr_model_desc desc = {.parts = &(myr_part){.geometry = geometry}, .part_count = 1};
    const myr_part_extras extras = {.passes = MYR_PASS_COLOR, .is_rigid = true};
    myr_status status = myr_pool_add_model_with_extras(pool, &desc, &extras, &bones, model);
    free(parents);
    free(transforms);
    return status;
}

/* Taking addresses needs no memory, so this stands in for 256 MiB of clips. */
static void leave_texels(myr_pool *pool, uint32_t left) {
    myr_free_ranges *texels = pool->models->animations->texels;
    CHECK_OK(myr_free_ranges_take(texels, (1 << 24) - left - texels->end, &(uint32_t){0}));
}

TEST(a_chain_of_1024_bones_is_taken_and_a_longer_or_a_boundless_one_is_not) {
    slider s = create_slider(NULL);
    myr_geometry *cube = create_cube(1);
    myr_model model;
    double matrix[16];
    CHECK_REFUSED(add_chain(s.pool, 1025, 1, cube, &model), RANGE, "number of bones (at most 1024)");
    CHECK_REFUSED(add_chain(s.pool, 3, 3e38F, cube, &model), MYR_ERROR_NOT_FINITE, "reach of the bones");
    CHECK_OK(add_chain(s.pool, 1024, 1, cube, &model));
    CHECK_EQUAL(model, s.model + 1);
    CHECK_OK(myr_pool_get_bone(s.pool, add_instance_of(s.pool, model), 1023, matrix));
    CHECK_EQUAL(matrix[12], 1024);
    myr_geometry_destroy(cube);
    myr_pool_destroy(s.pool);
}

TEST(a_skeleton_is_measured_before_its_clips_are_sampled) {
    myr_pool *pool = create_pool_with_models();
    CHECK_OK(myr_pool_check_skeleton(pool, 1024, 1024, 1));
    CHECK_REFUSED(myr_pool_check_skeleton(pool, 1025, 1, 1), RANGE, "number of bones (");
    CHECK_REFUSED(myr_pool_check_skeleton(pool, 1, 1025, 1), RANGE, "number of bones, once for each bind pose");
    /* 7 + 3 × 3 × 1,864,134 is three short of 2^24. */
    CHECK_OK(myr_pool_check_skeleton(pool, 2, 1, 1864134));
    CHECK_REFUSED(myr_pool_check_skeleton(pool, 2, 1, 1864135), RANGE, "MiB of the mesh's sampled clips");
    CHECK_EQUAL(myr_last_error().value, 16 * (7 + 9 * 1864135.0) / 0x1p20);
    CHECK_REFUSED(myr_pool_check_skeleton(pool, 2, 1, 0x1p32), RANGE, "MiB of the mesh's sampled clips");
    myr_pool_destroy(pool);
}

TEST(a_model_for_which_the_texture_has_no_room_is_refused_until_another_goes) {
    slider s = create_slider(NULL);
    myr_model model;
    uint32_t removed;
    leave_texels(s.pool, SLIDER_TEXELS - 1);
    CHECK_REFUSED(myr_pool_check_skeleton(s.pool, 1, 1, 9), RANGE, "MiB of the mesh's sampled clips");
    CHECK_REFUSED(add_slider_model(s.pool, NULL, &model), RANGE, "MiB of the mesh's sampled clips");
    CHECK_EQUAL(myr_last_error().value, 256 + 16 / 0x1p20);
    CHECK(myr_pool_model_count(s.pool) == 1 && myr_models_of(s.pool)->slots->end == 1);
    CHECK_OK(myr_pool_remove_model(s.pool, s.model, &removed));
    CHECK_OK(add_slider_model(s.pool, NULL, &model));
    myr_pool_destroy(s.pool);
}

TEST(a_pose_for_which_the_texture_has_no_room_is_refused_until_another_goes) {
    slider s = create_slider(NULL);
    myr_handle other = add_instance_of(s.pool, s.model);
    leave_texels(s.pool, SLIDER_POSE_TEXELS);
    CHECK_OK(pose_at(s.pool, other, 1));
    CHECK_REFUSED(pose_at(s.pool, s.handle, 2), RANGE, "MiB of the mesh's sampled clips and poses");
    check_bone_at(s.pool, s.handle, 0, 0, 0);
    CHECK_EQUAL(s.pool->models->animations->pose_slots->taken, 1);
    CHECK_OK(myr_pool_remove(s.pool, other));
    CHECK_OK(pose_at(s.pool, s.handle, 2));
    check_bone_at(s.pool, s.handle, 2, 0, 0);
    myr_pool_destroy(s.pool);
}

TEST(the_clock_ends_where_its_steps_stop_being_exact) {
    for (int sign = -1; sign <= 1; sign += 2) {
        slider s = create_slider(NULL);
        CHECK_OK(myr_pool_play(s.pool, s.handle, &(myr_play){SLIDE, .time = 1, .speed = 1, .loop = true}));
        CHECK_OK(myr_pool_advance(s.pool, sign * 0x1p30));
        CHECK_REFUSED(myr_pool_advance(s.pool, sign * 0.5), RANGE, "sum of all seconds");
        CHECK_OK(myr_pool_advance(s.pool, sign * -0.25));
        check_bone_at(s.pool, s.handle, 10 - sign * 2.5, 0, 0);
        myr_pool_destroy(s.pool);
    }
}
