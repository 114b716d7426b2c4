/* What random scenes do not pin down about part lists: level history, viewers, idle frames and limits. */
#include "spatial/multi_draw.h"
#include "support/pools.h"

#include <stdlib.h>

typedef struct setup {
    myr_pool *pool;
    myr_mesh *mesh;
    myr_geometry *cube;
    myr_part_list list;
} setup;

static setup set_up(void) {
    setup s = {.pool = create_pool_with_models(), .cube = create_cube(1)};
    CHECK_OK(myr_mesh_create(s.pool, NULL, &s.mesh));
    return s;
}

static void tear_down(setup *s) {
    myr_part_list_destroy(&s->list);
    myr_mesh_destroy(s->mesh);
    myr_pool_destroy(s->pool);
    myr_geometry_destroy(s->cube);
}

/* All at the origin. Returns the first. */
static myr_handle add_instances(setup *s, myr_model_desc desc, uint32_t count) {
    myr_model number;
    myr_handle first, other;
    CHECK_OK(myr_pool_add_model(s->pool, &desc, &number));
    CHECK_OK(myr_pool_add_with_model(s->pool, number, NULL, NULL, &first));
    for (uint32_t i = 1; i < count; i++) CHECK_OK(myr_pool_add_with_model(s->pool, number, NULL, NULL, &other));
    return first;
}

static myr_part_request request_for(const myr_camera *camera) {
    static const uint8_t opaque[2] = {0};
    return (myr_part_request){{camera, 1, false, NULL}, MYR_PASS_COLOR, MYR_LAST_MODEL, opaque, 2};
}

static myr_status look_from(setup *s, double z, uint32_t camera_id) {
    myr_camera camera = camera_at(0, 0, z);
    camera.id = camera_id;
    myr_part_request request = request_for(&camera);
    return myr_part_list_update(&s->list, s->mesh, &request);
}

/* The second level has material 1, starts at 100 and is left at 80. Nothing is drawn from 300 on. */
static myr_handle add_with_levels(setup *s) {
    const myr_part parts[] = {{.geometry = s->cube}, {.geometry = s->cube, .material = 1, .level = 1}};
    return add_instances(s, (myr_model_desc){parts, 2, &(myr_model_level){100, 0.2}, 1, 300}, 1);
}

/* -1 for none. */
static int level_from(setup *s, double z, uint32_t camera_id) {
    CHECK_OK(look_from(s, z, camera_id));
    CHECK_AT_MOST(s->list.draws.count, 1);
    return s->list.draws.count ? (int)s->list.draws.items->part->material : -1;
}

TEST(a_models_level_is_left_only_past_its_hysteresis) {
    setup s = set_up();
    add_with_levels(&s);
    const int steps[][2] = {{90, 0}, {100, 1}, {90, 1}, {81, 1}, {79, 0}, {99, 0}, {299, 1}, {300, -1}};
    for (uint32_t i = 0; i < COUNT_OF(steps); i++) CHECK_EQUAL(level_from(&s, steps[i][0], 1), steps[i][1]);
    tear_down(&s);
}

TEST(level_history_among_models_is_each_cameras_and_each_instances_own) {
    setup s = set_up();
    myr_handle handle = add_with_levels(&s);
    CHECK_EQUAL(level_from(&s, 110, 1), 1);
    CHECK_EQUAL(level_from(&s, 90, 2), 0);
    CHECK_EQUAL(level_from(&s, 90, 1), 1);
    CHECK_OK(myr_pool_remove(s.pool, handle));
    add_with_levels(&s);
    CHECK_EQUAL(level_from(&s, 90, 1), 0);
    tear_down(&s);
}

TEST(another_camera_takes_the_viewers_choice_of_a_models_level) {
    setup s = set_up();
    add_with_levels(&s);
    CHECK_EQUAL(level_from(&s, 110, 1), 1);
    myr_mesh_set_viewer(s.mesh, 1, 0, 0, 90, 1);
    CHECK_EQUAL(level_from(&s, 5, 2), 1);
    myr_mesh_set_viewer(s.mesh, 1, 0, 0, 500, 10);
    CHECK_EQUAL(level_from(&s, 1000, 2), 0);
    myr_mesh_set_viewer(s.mesh, 1, 0, 0, 500, 1);
    CHECK_EQUAL(level_from(&s, 5, 2), -1);
    tear_down(&s);
}

TEST(a_camera_that_culls_nothing_does_not_fill_the_list_again) {
    setup s = set_up();
    /* Enough for a sample to decide whether the mesh is in view. */
    add_instances(&s, (myr_model_desc){.parts = &(myr_part){.geometry = s.cube}, .part_count = 1}, 9000);
    CHECK_OK(look_from(&s, 10, 1));
    uint32_t version = s.list.version;
    CHECK_OK(look_from(&s, 20, 1));
    CHECK(s.list.version == version && s.list.entry_count == 9000 && s.list.draws.count == 1);
    CHECK_OK(look_from(&s, -20, 1));
    CHECK_EQUAL(s.list.entry_count, 0);
    tear_down(&s);
}

TEST(more_parts_in_view_than_a_texture_holds_are_refused) {
    enum { PARTS = 8192 };
    setup s = set_up();
    myr_part *parts = allocate(PARTS, sizeof *parts);
    for (uint32_t i = 0; i < PARTS; i++) parts[i].geometry = s.cube;
    add_instances(&s, (myr_model_desc){.parts = parts, .part_count = PARTS}, 4097);
    CHECK_REFUSED(look_from(&s, 10, 1), MYR_ERROR_OUT_OF_RANGE, "number of parts in view");
    CHECK_EQUAL(s.list.draws.count, 0);
    free(parts);
    tear_down(&s);
}

TEST(a_multi_draw_refuses_a_camera_that_is_not_finite_and_draws_nothing) {
    setup s = set_up();
    myr_multi_draw *draws;
    myr_camera camera = camera_at(0, 0, 10);
    myr_part_request request = request_for(&camera);
    add_with_levels(&s);
    CHECK_OK(myr_multi_draw_create(&draws));
    CHECK_OK(myr_multi_draw_update(draws, s.mesh, &request, (uint32_t[2]){0}));
    CHECK_EQUAL(myr_multi_draw_of(draws, 0).index_total, 36);
    camera.view[0] = NAN;
    CHECK_REFUSED(myr_multi_draw_update(draws, s.mesh, &request, (uint32_t[2]){0}), MYR_ERROR_NOT_FINITE, "camera");
    CHECK_EQUAL(myr_multi_draw_of(draws, 0).draw_count, 0);
    myr_multi_draw_destroy(draws);
    tear_down(&s);
}

TEST(a_mesh_tells_of_a_mirrored_instance_or_part) {
    for (int of_part = 0; of_part < 2; of_part++) {
        setup s = set_up();
        bool mirrored;
        myr_handle handle = add_with_levels(&s);
        CHECK_OK(myr_mesh_has_mirrored(s.mesh, &mirrored));
        CHECK(!mirrored);
        myr_part part = {.geometry = s.cube, .matrix = (double[16]){-1, [5] = 1, [10] = 1, [15] = 1}};
        if (of_part) add_instances(&s, (myr_model_desc){.parts = &part, .part_count = 1}, 1);
        if (!of_part) CHECK_OK(myr_pool_set(s.pool, handle, 0, (float[16]){-1, [5] = 1, [10] = 1, [15] = 1}));
        CHECK_OK(myr_mesh_has_mirrored(s.mesh, &mirrored));
        CHECK(mirrored);
        tear_down(&s);
    }
}
