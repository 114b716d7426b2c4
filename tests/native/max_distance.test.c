/* The distance beyond which instances are not drawn. */
#include "spatial/mesh.h"
#include "support/client.h"
#include "support/rig.h"

#include <math.h>

static void run_programs(uint32_t programs, uint32_t steps, uint32_t most, bool with_faults) {
    for (uint32_t seed = 1; seed <= programs; seed++) {
        seed_choices(seed);
        model *m = model_create(random_desc(seed % 2, most), most, (scene_kind)(seed / 2 % SCENE_KINDS));
        client *c = client_create(stage_create(m));
        model_add_many(m, (MYR_MIN(m->desc.max_capacity, most) - m->live) / 2);
        m->trial = (alloc_faults){.enabled = with_faults, .gives_up = seed % 3};
        for (uint32_t step = 0; step < steps; step++) {
            if (one_in(6)) stage_edit_distances(c->stage);
            if (one_in(6)) stage_edit(c->stage);
            client_step(c);
        }
        client_destroy(c);
    }
}

TEST(frames_and_lists_end_at_the_draw_distance_and_queries_do_not) {
    run_programs(48, 300, 100, false);
    run_programs(4, 200, 1500, false);
}

TEST(the_draw_distance_holds_after_each_failed_allocation) {
    uint32_t before = alloc_faults_count();
    run_programs(8, 100, 30, true);
    CHECK(alloc_faults_count() > before + 1000);
}

static uint32_t count_drawn(rig *r, double max_distance) {
    CHECK_OK(myr_mesh_set_max_distance(r->mesh, max_distance));
    rig_draw(r);
    CHECK_EQUAL(myr_renderer_info(r->gpu->renderer).instances_drawn, r->gpu->instance_count);
    return r->gpu->instance_count;
}

/* Instance i is 10 * (i + 1) in front of the camera. */
static rig create_line(uint32_t chunk_size, uint32_t flags) {
    rig r = rig_create(create_pool(chunk_size, 0), MYR_LANGUAGE_GLSL);
    for (uint32_t i = 1; i <= 20; i++) add_at(r.pool, 0, 0, -10 * (float)i);
    myr_mesh_set_flags(r.mesh, flags);
    r.camera = camera_at(0, 0, 0);
    return r;
}

TEST(an_instance_just_at_the_draw_distance_is_not_drawn_under_any_flags_or_zoom) {
    for (uint32_t i = 0; i < 16; i++) {
        rig r = create_line(i / 8 * 2, i % 8);
        CHECK_EQUAL(count_drawn(&r, 50), 4);
        CHECK_EQUAL(count_drawn(&r, 50.000001), 5);
        CHECK_EQUAL(count_drawn(&r, 0), 0);
        CHECK_EQUAL(count_drawn(&r, 1e300), 20);
        CHECK_EQUAL(count_drawn(&r, INFINITY), 20);
        myr_mesh_set_viewer(r.mesh, 0, 0, 0, 0, 2);
        CHECK_EQUAL(count_drawn(&r, 50), 9);
        myr_mesh_set_viewer(r.mesh, 1, 0, 0, -100, 1);
        CHECK_EQUAL(count_drawn(&r, 20), 3);
        rig_destroy(&r);
    }
}

TEST(the_draw_distance_is_in_the_units_of_a_scaled_camera) {
    for (uint32_t flags = 0; flags < 8; flags++) {
        rig r = create_line(2, flags);
        r.camera.view[0] = r.camera.view[5] = r.camera.view[10] = 0.5;
        CHECK_EQUAL(count_drawn(&r, 50), 9);
        rig_destroy(&r);
    }
}

TEST(the_draw_distance_goes_by_the_origin_even_if_the_geometry_is_far_from_it) {
    const float positions[] = {0, 0, -500, 1, 0, -500, 0, 1, -500};
    myr_geometry *far_off;
    CHECK_OK(myr_geometry_create(&(myr_geometry_desc){.vertex_count = 3, .positions = positions}, &far_off));
    for (uint32_t flags = 0; flags < 8; flags++) {
        rig r = create_line(2, flags);
        myr_mesh_set_geometry(r.mesh, far_off);
        CHECK_EQUAL(count_drawn(&r, 50), 4);
        rig_destroy(&r);
    }
    myr_geometry_destroy(far_off);
}

TEST(a_list_for_several_cameras_goes_by_the_distance_from_the_first) {
    for (uint32_t flags = 0; flags < 8; flags++) {
        rig r = create_line(2, flags);
        const myr_camera cameras[] = {camera_at(0, 0, -100), camera_at(0, 0, 0)};
        myr_draw_list *list;
        CHECK_OK(myr_mesh_set_max_distance(r.mesh, 25));
        CHECK_OK(myr_draw_list_create(r.mesh, 0, &list));
        CHECK_OK(myr_draw_list_gather(list, &(myr_gather_desc){.camera = cameras, .further_cameras = 1}));
        CHECK_EQUAL(myr_draw_list_count(list), 5);
        myr_draw_list_destroy(list);
        rig_destroy(&r);
    }
}

TEST(a_draw_distance_that_is_negative_or_no_number_is_refused) {
    rig r = create_line(0, 0);
    CHECK_OK(myr_mesh_set_max_distance(r.mesh, 35));
    CHECK_REFUSED(myr_mesh_set_max_distance(r.mesh, -1), MYR_ERROR_OUT_OF_RANGE, "max_distance");
    CHECK_REFUSED(myr_mesh_set_max_distance(r.mesh, NAN), MYR_ERROR_OUT_OF_RANGE, "max_distance");
    rig_draw(&r);
    CHECK_EQUAL(r.gpu->instance_count, 3);
    rig_destroy(&r);
}
