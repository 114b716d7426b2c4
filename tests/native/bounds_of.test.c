/* The box around chosen instances. */
#include "base/doubles.h"
#include "support/rig.h"
#include "support/stage.h"

static void add_corners(const float matrix[16], myr_box *box) {
    double wide[16];
    myr_widen(matrix, 16, wide);
    for (uint32_t i = 0; i < 8 && is_finite_matrix(matrix); i++) {
        double corner[3] = {i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1};
        myr_transform(wide, corner, 1, corner);
        for (int axis = 0; axis < 3; axis++) {
            box->min[axis] = fmin(box->min[axis], corner[axis]);
            box->max[axis] = fmax(box->max[axis], corner[axis]);
        }
    }
}

static void check_some(stage *s) {
    myr_box box, expected = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    myr_handle handles[6];
    uint32_t count = s->model->live ? choose(COUNT_OF(handles) + 1) : 0;
    for (uint32_t i = 0; i < count; i++) {
        const model_row *row = model_choose(s->model);
        handles[i] = row->handle;
        add_corners(row->values, &expected);
    }
    CHECK_OK(myr_mesh_bounds_of(s->mesh, handles, count, &box));
    for (int axis = 0; axis < 3; axis++) {
        CHECK_NEAR(box.min[axis], expected.min[axis], 1e-4);
        CHECK_NEAR(box.max[axis], expected.max[axis], 1e-4);
    }
}

TEST(the_bounds_of_instances_are_those_of_their_corners_whatever_the_world_matrix) {
    for (uint32_t seed = 1; seed <= 10; seed++) {
        seed_choices(seed);
        stage *s = stage_create(model_create(random_desc(seed % 2, 80), 80, SCENE_UNIFORM));
        for (uint32_t step = 0; step < 200; step++) {
            stage_step(s);
            check_some(s);
        }
        stage_destroy(s);
    }
}

TEST(the_bounds_of_instances_follow_a_new_geometry_and_refuse_a_stale_handle) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    myr_handle handles[] = {add_at(r.pool, 10, 20, 30), add_at(r.pool, 0, 0, 0)};
    const float positions[] = {1, 2, 3, 4, 2, 3, 1, 7, 9};
    myr_geometry *triangle;
    myr_box box;
    CHECK_OK(myr_mesh_bounds_of(r.mesh, handles, 1, &box));
    CHECK_OK(myr_geometry_create(&(myr_geometry_desc){.vertex_count = 3, .positions = positions}, &triangle));
    myr_mesh_set_geometry(r.mesh, triangle);
    CHECK_OK(myr_mesh_bounds_of(r.mesh, handles, 1, &box));

    CHECK_OK(myr_pool_remove(r.pool, handles[1]));
    CHECK_REFUSED(myr_mesh_bounds_of(r.mesh, handles, 2, &box), MYR_ERROR_STALE_HANDLE, "handles");
    CHECK_EQUAL(myr_last_error().position, 1);
    CHECK_EQUAL(myr_mesh_bounds_of(r.mesh, (myr_handle[]){0}, 1, &box), MYR_ERROR_INDEX_FOR_HANDLE);
    CHECK(same_bytes(&box, &(myr_box){{11, 22, 33}, {14, 27, 39}}, sizeof box));
    myr_geometry_destroy(triangle);
    rig_destroy(&r);
}
