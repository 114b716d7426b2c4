/* Trackers and draw lists, as a renderer outside the library uses them. */
#include "pool/indices.h"
#include "pool/tracker.h"
#include "spatial/draw_list.h"
#include "support/client.h"
#include "support/rig.h"

#include <math.h>
#include <stdlib.h>

static void run_programs(uint32_t programs, uint32_t steps, uint32_t most, bool with_faults) {
    for (uint32_t seed = 1; seed <= programs; seed++) {
        seed_choices(seed);
        model *m = model_create(random_desc(seed % 3 == 0, most), most, (scene_kind)(seed / 3 % SCENE_KINDS));
        client *c = client_create(stage_create(m));
        m->trial = (alloc_faults){.enabled = with_faults, .gives_up = seed % 2};
        for (uint32_t step = 0; step < steps; step++) client_step(c);
        model_check(m);
        client_destroy(c);
    }
}

TEST(copies_that_take_only_the_changes_draw_as_brute_force_does) {
    run_programs(54, 400, 200, false);
}

TEST(trackers_and_lists_lose_no_change_to_a_failed_allocation) {
    uint32_t before = alloc_faults_count();
    run_programs(18, 150, 30, true);
    CHECK(alloc_faults_count() > before + 2000);
}

TEST(a_tracker_gives_just_the_rows_that_changed_in_its_column) {
    myr_pool *pool = create_pool(0, INFINITY);
    myr_handle *handles = add_line(pool, 100, NULL);
    myr_tracker *tracker;
    myr_range ranges[MYR_MAX_RANGES];
    uint32_t count;
    CHECK_REFUSED(myr_tracker_create(pool, MYR_COLUMN_ATTRIBUTE, &tracker), MYR_ERROR_NO_SUCH_COLUMN, "column");
    CHECK_OK(myr_tracker_create(pool, MYR_COLUMN_MATRIX, &tracker));
    CHECK_OK(myr_tracker_take_changes(tracker, ranges, &count));
    CHECK(count == 1 && ranges[0].first == 0 && ranges[0].end == 100);

    move_to(pool, handles[7], 1, 2, 3);
    move_to(pool, handles[8], 1, 2, 3);
    CHECK_OK(myr_pool_remove(pool, handles[50]));
    CHECK_OK(myr_pool_set(pool, handles[20], MYR_COLUMN_COLOR, (float[]){1, 0, 0}));
    CHECK_OK(myr_pool_reserve(pool, 1000));
    CHECK_OK(myr_tracker_take_changes(tracker, ranges, &count));
    CHECK(count == 2 && same_bytes(ranges, (myr_range[]){{7, 9}, {50, 51}}, 2 * sizeof *ranges));
    myr_tracker_destroy(tracker);
    myr_pool_destroy(pool);
    free(handles);
}

TEST(a_tracker_reports_every_row_once_when_a_copy_takes_its_column_away) {
    myr_pool *pool = create_pool(0, 0), *plain = create_pool(0, 0);
    myr_tracker *tracker;
    myr_range ranges[MYR_MAX_RANGES];
    uint32_t count;
    CHECK_OK(myr_tracker_create(pool, MYR_COLUMN_COLOR, &tracker));
    CHECK_OK(myr_tracker_take_changes(tracker, ranges, &count));
    CHECK_EQUAL(count, 0);
    CHECK_OK(myr_pool_set_at(pool, 3, MYR_COLUMN_COLOR, (float[]){1, 0, 0}));
    CHECK_OK(myr_tracker_take_changes(tracker, ranges, &count));
    CHECK_OK(myr_pool_copy(pool, plain));
    CHECK_OK(myr_tracker_take_changes(tracker, ranges, &count));
    CHECK(count == 1 && ranges[0].first == 0 && ranges[0].end == myr_pool_capacity(pool));
    CHECK_OK(myr_tracker_take_changes(tracker, ranges, &count));
    CHECK_EQUAL(count, 0);
    myr_tracker_destroy(tracker);
    myr_pool_destroy(pool);
    myr_pool_destroy(plain);
}

TEST(a_draw_list_has_the_columns_asked_for_and_reports_just_the_rows_that_differ) {
    rig r = rig_create(create_pool(0, INFINITY), MYR_LANGUAGE_GLSL);
    myr_handle *handles = add_line(r.pool, 100, NULL);
    myr_draw_list *list;
    myr_range ranges[MYR_MAX_RANGES];
    myr_gather_desc desc = {.camera = &r.camera};
    CHECK_OK(myr_pool_set(r.pool, handles[0], MYR_COLUMN_VISIBLE, (float[]){0}));
    CHECK_OK(myr_draw_list_create(r.mesh, 1U << MYR_COLUMN_MATRIX | 1U << MYR_COLUMN_COLOR, &list));
    CHECK_OK(myr_draw_list_gather(list, &desc));
    CHECK(!myr_draw_list_column(list, MYR_COLUMN_COLOR).values && !myr_draw_list_column(list, UINT32_MAX).values);
    CHECK(!myr_draw_list_column(list, MYR_COLUMN_VISIBLE).values);
    CHECK_EQUAL(myr_draw_list_take_changes(list, MYR_COLUMN_MATRIX, 0, UINT32_MAX, ranges), 1);
    CHECK(ranges[0].first == 0 && ranges[0].end == 99);

    move_to(r.pool, handles[7], 1, 2, 3);
    move_to(r.pool, handles[9], 9, 0, 0); /* where it already is */
    CHECK_OK(myr_draw_list_gather(list, &desc));
    CHECK_EQUAL(myr_draw_list_take_changes(list, MYR_COLUMN_MATRIX, 0, UINT32_MAX, ranges), 1);
    CHECK(ranges[0].first == 6 && ranges[0].end == 7);

    desc.min_capacity = MYR_MAX_INSTANCES + 1;
    CHECK_REFUSED(myr_draw_list_gather(list, &desc), MYR_ERROR_OUT_OF_RANGE, "min_capacity");
    r.camera.view[3] = NAN;
    CHECK_REFUSED(myr_draw_list_gather(list, &(myr_gather_desc){.camera = &r.camera}), MYR_ERROR_NOT_FINITE, "camera");
    CHECK_EQUAL(myr_draw_list_count(list), 99);
    myr_draw_list_destroy(list);
    rig_destroy(&r);
    free(handles);
}

TEST(a_list_for_several_cameras_has_what_any_of_them_sees_once) {
    rig r = rig_create(create_pool(0, INFINITY), MYR_LANGUAGE_GLSL);
    myr_draw_list *list;
    myr_camera cameras[] = {camera_at(0, 0, 10), camera_at(500, 0, 10), camera_at(0, 0, 10)};
    for (uint32_t i = 0; i < 4; i++) add_at(r.pool, (float)(750 - i * 250), 0, 0);
    myr_mesh_set_flags(r.mesh, MYR_CULL_INSTANCES);
    CHECK_OK(myr_draw_list_create(r.mesh, 0, &list));
    myr_gather_desc desc = {.camera = cameras, .further_cameras = 2};
    CHECK_OK(myr_draw_list_gather(list, &desc));
    CHECK(myr_draw_list_count(list) == 2 && same_bytes(myr_draw_list_indices(list), (uint32_t[]){1, 3}, 8));

    uint32_t version = myr_draw_list_version(list);
    cameras[2] = camera_at(250, 0, 10);
    CHECK_OK(myr_draw_list_gather(list, &desc));
    CHECK(myr_draw_list_count(list) == 3 && myr_draw_list_version(list) != version);

    cameras[1].view[3] = NAN;
    CHECK_REFUSED(myr_draw_list_gather(list, &desc), MYR_ERROR_NOT_FINITE, "camera");
    desc.further_cameras = 256;
    CHECK_REFUSED(myr_draw_list_gather(list, &desc), MYR_ERROR_OUT_OF_RANGE, "further_cameras");
    myr_draw_list_destroy(list);
    rig_destroy(&r);
}

TEST(runs_are_never_joined_and_those_that_do_not_fit_wait) {
    myr_pool *pool = create_pool(0, INFINITY);
    myr_tracker *tracker;
    myr_range runs[MYR_MAX_RANGES];
    uint32_t count, row = 0;
    CHECK_OK(myr_pool_set_count(pool, 1400));
    CHECK_OK(myr_tracker_create(pool, MYR_COLUMN_MATRIX, &tracker));
    CHECK_OK(myr_tracker_take_runs(tracker, runs, &count));
    for (uint32_t i = 0; i < 1400; i += 2) CHECK_OK(myr_pool_touch(pool, MYR_COLUMN_MATRIX, i, 1));
    do {
        CHECK_OK(myr_tracker_take_runs(tracker, runs, &count));
        for (uint32_t i = 0; i < count; i++, row += 2) CHECK(runs[i].first == row && runs[i].end == row + 1);
    } while (count);
    CHECK_EQUAL(row, 1400);
    myr_tracker_destroy(tracker);
    myr_pool_destroy(pool);
}

TEST(rereading_matrices_moves_bounds_and_queries_and_tells_no_tracker) {
    rig r = rig_create(create_pool(0, INFINITY), MYR_LANGUAGE_GLSL);
    myr_sphere far_away = {{900, 0, 0}, 1};
    myr_tracker *tracker;
    myr_range ranges[MYR_MAX_RANGES];
    myr_found found;
    myr_box box;
    uint32_t count;
    float *before, *matrices;
    free(add_line(r.pool, 100, NULL));
    CHECK_OK(myr_pool_column(r.pool, MYR_COLUMN_MATRIX, &before));
    myr_retain(before);
    CHECK_OK(myr_pool_renew_column(r.pool, MYR_COLUMN_MATRIX));
    CHECK_OK(myr_pool_column(r.pool, MYR_COLUMN_MATRIX, &matrices));
    CHECK(matrices != before && same_bytes(matrices, before, sizeof(float[100][16])));
    myr_release(before);
    CHECK_OK(myr_tracker_create(r.pool, MYR_COLUMN_MATRIX, &tracker));
    CHECK_OK(myr_tracker_take_changes(tracker, ranges, &count));
    CHECK_OK(myr_mesh_query_sphere(r.mesh, &far_away, &found));
    CHECK_OK(myr_mesh_bounding_box(r.mesh, &box));

    matrices[7 * 16 + 12] = 900;
    myr_mesh_reread_matrices(r.mesh);
    CHECK_OK(myr_mesh_query_sphere(r.mesh, &far_away, &found));
    CHECK_OK(myr_mesh_bounding_box(r.mesh, &box));
    CHECK_OK(myr_tracker_take_changes(tracker, ranges, &count));
    CHECK(found.count == 1 && box.max[0] > 900 && count == 0);
    myr_tracker_destroy(tracker);
    rig_destroy(&r);
}
