/* Custom attributes that come and go while a pool has instances. */
#include "support/client.h"
#include "support/rig.h"

#include <math.h>
#include <stdlib.h>

enum { FIRST = MYR_COLUMN_ATTRIBUTE, SECOND };

static const myr_attribute_desc HEAT = {"heat", 1, {7}}, WIND = {"wind", 3, {1, 2, 3}}, AGE = {"age", 1, {9}};

static void run_programs(uint32_t programs, uint32_t steps, uint32_t most, bool with_faults) {
    for (uint32_t seed = 1; seed <= programs; seed++) {
        seed_choices(seed);
        model *m = model_create(random_desc(seed % 2, most), most, SCENE_UNIFORM);
        client *c = client_create(stage_create(m));
        m->trial = (alloc_faults){.enabled = with_faults, .gives_up = seed % 3};
        for (uint32_t step = 0; step < steps; step++) {
            client_step(c);
            if (!one_in(8)) continue;
            /* Two in a row may leave as many columns as before, and as wide. */
            for (uint32_t left = 1 + choose(2); left > 0; left--)
                (one_in(2) ? edit_add_attribute : edit_remove_attribute)(m);
            model_check(m);
        }
        client_destroy(c);
    }
}

TEST(pools_frames_lists_mirrors_and_trackers_follow_the_model_as_attributes_come_and_go) {
    run_programs(40, 400, 100, false);
}

TEST(a_failed_allocation_changes_nothing_as_attributes_come_and_go) {
    uint32_t before = alloc_faults_count();
    run_programs(10, 120, 30, true);
    CHECK(alloc_faults_count() > before + 1000);
}

static float value_of(const myr_pool *pool, myr_handle handle, uint32_t column) {
    float value[4];
    CHECK_OK(myr_pool_get(pool, handle, column, value));
    return value[0];
}

TEST(an_attribute_that_is_refused_leaves_no_column_and_no_memory) {
    myr_pool *pool = create_pool(16, 0);
    myr_handle *handles = add_line(pool, 50, NULL);
    size_t bytes = myr_bytes_in_use();
    CHECK_EQUAL(myr_pool_add_attribute(pool, &(myr_attribute_desc){"color", 1, {0}}), MYR_ERROR_ATTRIBUTE_NAME);
    CHECK_EQUAL(myr_pool_add_attribute(pool, &(myr_attribute_desc){NULL, 1, {0}}), MYR_ERROR_ATTRIBUTE_NAME);
    CHECK_EQUAL(myr_pool_add_attribute(pool, &(myr_attribute_desc){"a", 0, {0}}), MYR_ERROR_OUT_OF_RANGE);
    CHECK_EQUAL(myr_pool_add_attribute(pool, &(myr_attribute_desc){"a", 5, {0}}), MYR_ERROR_OUT_OF_RANGE);
    CHECK_EQUAL(myr_pool_add_attribute(pool, &(myr_attribute_desc){"a", 2, {0, NAN}}), MYR_ERROR_NOT_FINITE);
    alloc_faults trial = {.enabled = true};
    FAIL_EACH_ALLOCATION(trial, myr_pool_add_attribute(pool, &HEAT), CHECK_EQUAL(myr_bytes_in_use(), bytes))
    CHECK(trial.status == MYR_OK && trial.tries > 4);
    CHECK_EQUAL(myr_pool_add_attribute(pool, &HEAT), MYR_ERROR_ATTRIBUTE_NAME);
    CHECK_EQUAL(myr_pool_get(pool, handles[0], SECOND, (float[4]){0}), MYR_ERROR_NO_SUCH_COLUMN);

    const uint32_t others[] = {MYR_COLUMN_MATRIX, MYR_COLUMN_VISIBLE, SECOND, FIRST + MYR_MAX_ATTRIBUTES, UINT32_MAX};
    for (uint32_t i = 0; i < COUNT_OF(others); i++)
        CHECK_REFUSED(myr_pool_remove_attribute(pool, others[i]), MYR_ERROR_NO_SUCH_COLUMN, "attribute column");
    CHECK_EQUAL(value_of(pool, handles[49], FIRST), 7);
    myr_pool_destroy(pool);
    free(handles);
}

TEST(a_restored_instance_keeps_the_attributes_that_stayed_and_takes_the_default_of_new_ones) {
    myr_pool *pool = create_pool(0, 0);
    myr_handle handle = add_at(pool, 0, 0, 0);
    myr_instance instance;
    CHECK_OK(myr_pool_take(pool, handle, &instance));
    CHECK_OK(myr_pool_add_attribute(pool, &HEAT));
    CHECK_OK(myr_pool_add_attribute(pool, &AGE));
    CHECK_OK(myr_pool_restore(pool, &instance, NULL));
    CHECK(value_of(pool, handle, FIRST) == 7 && value_of(pool, handle, SECOND) == 9);

    CHECK_OK(myr_pool_set(pool, handle, FIRST, (float[]){70}));
    CHECK_OK(myr_pool_set(pool, handle, SECOND, (float[]){90}));
    CHECK_OK(myr_pool_take(pool, handle, &instance));
    CHECK_OK(myr_pool_remove_attribute(pool, FIRST));
    CHECK_OK(myr_pool_add_attribute(pool, &HEAT));
    CHECK_OK(myr_pool_restore(pool, &instance, NULL));
    CHECK(value_of(pool, handle, FIRST) == 90 && value_of(pool, handle, SECOND) == 7);

    CHECK_OK(myr_pool_take(pool, handle, &instance));
    CHECK_OK(myr_pool_restore(pool, &(myr_instance){.handle = handle, .attributes = {{4}, {5}}}, NULL));
    CHECK(value_of(pool, handle, FIRST) == 4 && value_of(pool, handle, SECOND) == 5);
    myr_pool_destroy(pool);
}

TEST(a_program_that_never_changes_attributes_need_not_fill_in_their_ids) {
    myr_pool_desc desc = myr_pool_defaults();
    desc.attributes = (myr_attribute_desc[]){HEAT, AGE};
    desc.attribute_count = 2;
    myr_pool *pool;
    myr_instance instance;
    CHECK_OK(myr_pool_create(&desc, &pool));
    myr_handle handle = add_at(pool, 0, 0, 0);
    CHECK_OK(myr_pool_take(pool, handle, &instance));
    instance.attributes[0][0] = 4;
    instance.attributes[1][0] = 5;
    instance.attribute_ids[0] = 2;
    instance.attribute_ids[1] = 12345;
    CHECK_OK(myr_pool_restore(pool, &instance, NULL));
    CHECK(value_of(pool, handle, FIRST) == 4 && value_of(pool, handle, SECOND) == 5);
    myr_pool_destroy(pool);
}

TEST(a_snapshot_loads_once_its_attributes_are_back_in_any_order) {
    myr_pool *pool = create_pool(0, 0);
    myr_handle handle = add_at(pool, 0, 0, 0);
    size_t size;
    CHECK_OK(myr_pool_add_attribute(pool, &HEAT));
    CHECK_OK(myr_pool_add_attribute(pool, &WIND));
    CHECK_OK(myr_pool_set(pool, handle, FIRST, (float[]){70}));
    uint8_t *bytes = save_pool(pool, &size);
    CHECK_OK(myr_pool_remove_attribute(pool, FIRST));
    CHECK_EQUAL(myr_pool_deserialize(pool, bytes, size), MYR_ERROR_SNAPSHOT_ATTRIBUTES);
    CHECK_OK(myr_pool_add_attribute(pool, &HEAT));
    CHECK_OK(myr_pool_deserialize(pool, bytes, size));
    CHECK(value_of(pool, handle, FIRST) == 1 && value_of(pool, handle, SECOND) == 70);
    myr_pool_destroy(pool);
    free(bytes);
}

TEST(removing_an_attribute_restarts_the_trackers_of_later_columns_alone) {
    myr_pool *pool = create_pool(0, 0);
    myr_tracker *trackers[3];
    myr_range ranges[MYR_MAX_RANGES];
    uint32_t count;
    free(add_line(pool, 10, NULL));
    for (uint32_t i = 0; i < 3; i++) {
        CHECK_OK(myr_pool_add_attribute(pool, (const myr_attribute_desc *[]){&WIND, &HEAT, &AGE}[i]));
        CHECK_OK(myr_tracker_create(pool, FIRST + i, &trackers[i]));
        CHECK_OK(myr_tracker_take_changes(trackers[i], ranges, &count));
    }
    CHECK_OK(myr_pool_remove_attribute(pool, SECOND));
    CHECK_OK(myr_tracker_take_changes(trackers[0], ranges, &count));
    CHECK_EQUAL(count, 0);
    CHECK_OK(myr_tracker_take_changes(trackers[1], ranges, &count));
    CHECK(count == 1 && ranges[0].first == 0 && ranges[0].end == 10);
    CHECK_EQUAL(myr_tracker_take_changes(trackers[2], ranges, &count), MYR_ERROR_NO_SUCH_COLUMN);
    for (uint32_t i = 0; i < 3; i++) myr_tracker_destroy(trackers[i]);
    myr_pool_destroy(pool);
}

TEST(a_snippet_reads_its_attribute_from_where_it_has_moved) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    add_at(r.pool, 0, 0, 0);
    rig_use_material(&r, (myr_material_desc){.glsl.vertex = "position *= heat;"});
    CHECK_OK(myr_pool_add_attribute(r.pool, &WIND));
    CHECK_OK(myr_pool_add_attribute(r.pool, &HEAT));
    rig_draw(&r);
    CHECK(strstr(r.gpu->last_program->object, "heat = myr_attribute(3u, 1u)"));
    CHECK_OK(myr_pool_remove_attribute(r.pool, FIRST));
    rig_draw(&r);
    CHECK(strstr(r.gpu->last_program->object, "heat = myr_attribute(0u, 1u)"));
    CHECK_EQUAL(rig_draw(&r), 0);
    rig_destroy(&r);
}
