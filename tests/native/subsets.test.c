/* What random programs do not show of subsets: rare turns of handles, order, and cost. */
#include "spatial/mirror.h"
#include "support/rig.h"

#include <stdlib.h>

static myr_subset *create_subset(const rig *r, const myr_handle *handles, uint32_t count) {
    myr_subset *subset;
    CHECK_OK(myr_subset_create(r->mesh, &subset));
    CHECK_OK(myr_subset_set_handles(subset, handles, count));
    return subset;
}

static bool holds_just(myr_subset *subset, const myr_handle *handles, uint32_t count) {
    myr_found found;
    CHECK_OK(myr_subset_handles(subset, &found));
    return found.count == count && same_bytes(found.handles, handles, count * sizeof *handles);
}

static float x_at(const myr_draw_list *list, size_t row) {
    return myr_draw_list_column(list, MYR_COLUMN_MATRIX).values[row * 16 + 12];
}

TEST(a_handle_that_comes_round_to_another_instance_is_in_no_subset) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    myr_handle handle = add_at(r.pool, 0, 0, 0), next = handle;
    myr_subset *old = create_subset(&r, &handle, 1);
    for (uint32_t adds = 0; adds == 0 || next != handle; adds++) {
        CHECK(adds < 100000);
        CHECK_OK(myr_pool_remove(r.pool, next));
        next = add_at(r.pool, 0, 0, 0);
    }
    CHECK(holds_just(old, NULL, 0));
    CHECK(holds_just(create_subset(&r, &handle, 1), &handle, 1) && holds_just(old, NULL, 0));
    rig_destroy(&r);
}

TEST(a_copy_keeps_the_members_that_both_pools_have_and_brings_none_back) {
    for (uint32_t chunk_size = 0; chunk_size <= 2; chunk_size += 2) {
        rig r = rig_create(create_pool(chunk_size, 0), MYR_LANGUAGE_GLSL);
        myr_pool *earlier = create_pool(0, 0);
        myr_handle *handles = add_line(r.pool, 5, NULL);
        myr_subset *subset = create_subset(&r, handles, 3);
        CHECK_OK(myr_pool_copy(earlier, r.pool));
        CHECK_OK(myr_pool_remove(earlier, handles[0]));
        CHECK_OK(myr_pool_remove(r.pool, handles[2]));
        CHECK_OK(myr_pool_copy(r.pool, earlier));
        CHECK(myr_pool_has(r.pool, handles[2]) && holds_just(subset, handles + 1, 1));
        CHECK_EQUAL(x_of(r.pool, handles[1]), 1);
        myr_pool_destroy(earlier);
        rig_destroy(&r);
        free(handles);
    }
}

TEST(a_subset_that_runs_out_of_memory_keeps_its_instances_and_takes_none) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    myr_handle *handles = add_line(r.pool, 200, NULL);
    myr_subset *first = create_subset(&r, handles, 2), *second = create_subset(&r, handles + 2, 3);
    alloc_faults trial = {.enabled = true};
    FAIL_EACH_ALLOCATION(trial, myr_subset_set_handles(first, handles + 3, 197),
                         CHECK(holds_just(first, handles, 2) && holds_just(second, handles + 2, 3)))
    CHECK(trial.tries > 2 && holds_just(first, handles + 3, 197) && holds_just(second, handles + 2, 1));
    rig_destroy(&r);
    free(handles);
}

TEST(a_subset_is_listed_in_storage_order_or_else_sorted_by_depth) {
    enum { COUNT = 150 };
    for (uint32_t chunk_size = 0; chunk_size <= 10; chunk_size += 10) {
        rig r = rig_create(create_pool(chunk_size, 0), MYR_LANGUAGE_GLSL);
        myr_handle handles[COUNT];
        myr_draw_list *list;
        for (uint32_t i = 0; i < COUNT; i++) handles[COUNT - 1 - i] = add_at(r.pool, (float)i, 0, -(float)i);
        myr_subset *subset = create_subset(&r, handles, COUNT - 1);
        CHECK_OK(myr_draw_list_create(r.mesh, MYR_ALL_COLUMNS, &list));
        CHECK_OK(myr_draw_list_gather_part(list, &(myr_gather_desc){0}, subset));
        for (uint32_t i = 0; i < COUNT - 1; i++) CHECK_EQUAL(x_at(list, i), i + 1);
        myr_mesh_set_flags(r.mesh, MYR_SORT_INSTANCES);
        CHECK_OK(myr_draw_list_gather_part(list, &(myr_gather_desc){.camera = &r.camera, .blended = true}, subset));
        for (uint32_t i = 0; i < COUNT - 1; i++) CHECK_EQUAL(x_at(list, i), COUNT - 1 - i);
        myr_draw_list_destroy(list);
        rig_destroy(&r);
    }
}

TEST(the_order_of_a_subset_does_not_go_by_where_its_chunks_were_allocated) {
    rig r = rig_create(create_pool(16, 0), MYR_LANGUAGE_GLSL);
    myr_handle *few = add_line(r.pool, 3, "few"), *full = add_line(r.pool, 16, "full");
    myr_subset *subset = create_subset(&r, (myr_handle[]){full[9], few[1]}, 2);
    myr_draw_list *list;
    CHECK_OK(myr_draw_list_create(r.mesh, MYR_ALL_COLUMNS, &list));
    for (uint32_t i = 0; i < 2; i++) {
        CHECK_OK(myr_draw_list_gather_part(list, &(myr_gather_desc){0}, subset));
        CHECK(x_at(list, 0) == 1 && x_at(list, 1) == 9);
        CHECK_OK(myr_pool_shrink_to_fit(r.pool)); /* replaces the first chunk alone */
    }
    myr_draw_list_destroy(list);
    rig_destroy(&r);
    free(few);
    free(full);
}

TEST(one_list_may_serve_any_part_in_turn_and_for_several_cameras) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    myr_handle *handles = add_line(r.pool, 10, NULL);
    myr_subset *subsets[] = {create_subset(&r, handles, 1), create_subset(&r, handles + 1, 2), NULL};
    const myr_camera cameras[] = {r.camera, camera_at(1e6, 0, 0)};
    const myr_gather_desc descs[] = {{0}, {.camera = cameras}, {.camera = cameras, .further_cameras = 1}};
    myr_draw_list *list;
    myr_mesh_set_flags(r.mesh, MYR_CULL_INSTANCES);
    CHECK_OK(myr_draw_list_create(r.mesh, MYR_ALL_COLUMNS, &list));
    for (const myr_gather_desc *desc = descs; desc < descs + COUNT_OF(descs); desc++) {
        for (uint32_t i = 0; i < COUNT_OF(subsets); i++) {
            CHECK_OK(myr_draw_list_gather_part(list, desc, subsets[i]));
            CHECK_EQUAL(myr_draw_list_count(list), ((uint32_t[]){1, 2, 7})[i]);
        }
        CHECK_OK(myr_draw_list_gather(list, desc));
        CHECK_EQUAL(myr_draw_list_count(list), 10);
    }
    myr_draw_list_destroy(list);
    rig_destroy(&r);
    free(handles);
}

TEST(a_new_selection_changes_only_the_rows_of_a_mirror_that_come_or_go) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    myr_handle *handles = add_line(r.pool, 100000, NULL);
    myr_subset *subset = create_subset(&r, handles + 500, 10);
    myr_draw_list *mirror;
    myr_range ranges[MYR_MAX_RANGES];
    CHECK_OK(myr_mirror_create(r.mesh, r.pool->only_block, 0, &mirror));
    CHECK_OK(myr_mirror_update(mirror, 0));
    myr_draw_list_take_changes(mirror, MYR_COLUMN_MATRIX, 0, UINT32_MAX, ranges);

    size_t bytes = myr_bytes_in_use();
    take_peak_bytes();
    CHECK_OK(myr_subset_set_handles(subset, handles + 506, 10));
    CHECK_OK(myr_mirror_update(mirror, 0));
    CHECK_AT_MOST(take_peak_bytes(), bytes + 1000);
    CHECK_EQUAL(myr_draw_list_take_changes(mirror, MYR_COLUMN_MATRIX, 0, UINT32_MAX, ranges), 2);
    CHECK(same_bytes(ranges, (myr_range[]){{500, 506}, {510, 516}}, 2 * sizeof *ranges));
    CHECK(x_at(mirror, 505) == 505 && x_at(mirror, 515) == 0);
    myr_draw_list_destroy(mirror);
    rig_destroy(&r);
    free(handles);
}
