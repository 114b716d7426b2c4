/* The spatial index changes no answer: not when new, not when refitted after edits, and not when dropped for a flat
 * pass. */
#include "support/stage.h"

#include <math.h>

enum { MOST = 1400, CHUNK = 600, STEPS = 40 };

static stage *create_filled_stage(uint32_t seed, scene_kind scene) {
    seed_choices(seed);
    myr_pool_desc desc = myr_pool_defaults();
    desc.chunk_size = seed % 2 ? CHUNK : 0;
    desc.defragment_threshold = seed / 2 % 2 ? 0 : 0.3;
    model *m = model_create(desc, MOST, scene);
    model_add_many(m, MOST - 200);
    /* A column's first use changes every row, which would drop the tree. */
    CHECK_OK(myr_pool_set(m->pool, m->rows[0].handle, MYR_COLUMN_VISIBLE, model_value(m->rows, MYR_COLUMN_VISIBLE)));
    stage *s = stage_create(m);
    myr_mesh_set_flags(s->mesh, s->flags = MYR_CULL_INSTANCES | (seed % 3 ? MYR_SORT_INSTANCES : 0));
    return s;
}

/* Returns how many of the checks ended with a tree in place. */
static uint32_t check_between(stage *s, void (*edit)(model *), uint32_t edits, uint32_t steps) {
    uint32_t indexed = 0;
    for (uint32_t step = 0; step < steps; step++) {
        for (uint32_t i = 0; i < edits; i++) edit(s->model);
        stage_place_viewer(s, 0);
        stage_check(s);
        indexed += stage_is_indexed(s);
    }
    return indexed;
}

static void check_under_few_and_many_edits(stage *s) {
    CHECK(!stage_is_indexed(s));
    CHECK(check_between(s, model_edit_few, 3, STEPS) > STEPS / 2);
    check_between(s, model_edit_few, 40, STEPS / 4);
    check_between(s, model_move_all, 1, 2);
    CHECK_EQUAL(check_between(s, model_move_all, 1, STEPS / 8), 0);
    for (uint32_t queries = 0; !stage_is_indexed(s); queries++) {
        CHECK(queries < 1000);
        check_sphere_query(s);
    }
    check_between(s, model_edit, 1, STEPS / 4);
    stage_destroy(s);
}

static void check_scene(scene_kind scene) {
    for (uint32_t seed = 1; seed <= 4; seed++)
        check_under_few_and_many_edits(create_filled_stage(scene * 4 + seed, scene));
}

TEST(the_index_agrees_with_brute_force_on_scattered_instances) {
    check_scene(SCENE_UNIFORM);
}

TEST(the_index_agrees_with_brute_force_on_instances_at_one_point) {
    check_scene(SCENE_ONE_POINT);
}

TEST(the_index_agrees_with_brute_force_on_instances_on_a_line) {
    check_scene(SCENE_LINE);
}

TEST(the_index_agrees_with_brute_force_on_instances_of_wildly_different_sizes) {
    check_scene(SCENE_MIXED_SIZES);
}

TEST(the_index_agrees_with_brute_force_over_the_whole_range_of_floats) {
    check_scene(SCENE_EXTREME);
}

TEST(the_index_agrees_with_brute_force_with_one_far_outlier) {
    for (uint32_t seed = 1; seed <= 4; seed++) {
        stage *s = create_filled_stage(seed, SCENE_UNIFORM);
        model_row *outlier = model_choose(s->model);
        translation(0, powf(1000, (float)seed), 0, outlier->values);
        CHECK_OK(myr_pool_set(s->model->pool, outlier->handle, MYR_COLUMN_MATRIX, outlier->values));
        check_under_few_and_many_edits(s);
    }
}

TEST(queries_are_answered_when_the_index_finds_no_memory) {
    for (uint32_t seed = 1; seed <= 2; seed++) {
        stage *s = create_filled_stage(seed, SCENE_UNIFORM);
        myr_found found;
        const myr_sphere everything = {.radius = INFINITY};
        uint32_t unindexed = 0;
        for (int32_t successes = 0; successes < 40; successes++) {
            myr_mesh_release_caches(s->mesh);
            fail_allocation_after(successes);
            myr_status status = myr_mesh_query_sphere(s->mesh, &everything, &found);
            fail_allocation_after(-1);
            CHECK(status == MYR_OK ? found.count == s->model->live : status == MYR_ERROR_OUT_OF_MEMORY);
            unindexed += status == MYR_OK && !stage_is_indexed(s);
            check_box_query(s);
        }
        CHECK(unindexed > 0 || s->model->desc.chunk_size);
        stage_destroy(s);
    }
}
