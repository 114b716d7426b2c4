/* Geometries, levels of detail, and the edges of a mesh's input. */
#include "base/doubles.h"
#include "spatial/mesh.h"
#include "support/rig.h"

#include <stdlib.h>

static const float TRIANGLE[] = {0, 0, 0, 4, 0, 0, 0, 4, 0};

TEST(geometry_that_is_not_whole_triangles_of_finite_vertices_is_refused) {
    const float spoiled[12] = {0, NAN};
    const struct {
        myr_geometry_desc desc;
        const char *subject;
    } cases[] = {
        {{.vertex_count = 3}, "number of positions"},
        {{.vertex_count = 3 << 29, .positions = TRIANGLE}, "number of positions"},
        {{.vertex_count = 2, .positions = TRIANGLE}, "number of corners"},
        {{.vertex_count = 3, .positions = TRIANGLE, .colors = TRIANGLE, .color_size = 2}, "size of a colour"},
        {{.vertex_count = 3, .positions = spoiled}, "positions"},
        {{.vertex_count = 3, .positions = TRIANGLE, .normals = spoiled}, "normals"},
        {{.vertex_count = 3, .positions = TRIANGLE, .uvs = spoiled}, "uvs"},
        {{.vertex_count = 3, .positions = TRIANGLE, .colors = spoiled, .color_size = 4}, "colors"},
        {{.vertex_count = 3, .positions = TRIANGLE, .index_count = 3, .indices = (uint32_t[]){0, 3, 1}}, "indices"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        myr_geometry *geometry;
        myr_status status = i < 4 ? MYR_ERROR_OUT_OF_RANGE : i < 8 ? MYR_ERROR_NOT_FINITE : MYR_ERROR_VERTEX_INDEX;
        CHECK_REFUSED(myr_geometry_create(&cases[i].desc, &geometry), status, cases[i].subject);
    }
}

TEST(a_hit_interpolates_the_vertices_of_its_triangle) {
    const myr_geometry_desc desc = {.vertex_count = 3,
                                    .positions = TRIANGLE,
                                    .normals = (float[]){0, 0, 1, 1, 0, 0, 0, 1, 0},
                                    .uvs = (float[]){0, 0, 8, 0, 0, 8},
                                    .index_count = 3,
                                    .indices = (uint32_t[]){1, 2, 0}};
    myr_pool *pool = create_pool(0, 0);
    myr_geometry *geometry = NULL;
    myr_mesh *mesh = NULL;
    myr_hits hits;
    alloc_faults trial = {.enabled = true};
    FAIL_EACH_ALLOCATION(trial, myr_geometry_create(&desc, &geometry), CHECK(!geometry))
    FAIL_EACH_ALLOCATION(trial, myr_mesh_create(pool, geometry, &mesh), CHECK(!mesh))
    myr_handle handle = add_at(pool, 10, 0, 0);
    for (int side = -1; side <= 1; side += 2) {
        CHECK_OK(
            myr_mesh_raycast(mesh, &(myr_ray){{11, 2, 5 * side}, {0, 0, -7 * side}, 0, 5}, MYR_SIDE_DOUBLE, &hits));
        const myr_hit *hit = hits.items;
        CHECK(hits.count == 1 && hit->handle == handle && hit->distance == 5 && hit->front == (side > 0));
        CHECK(hit->uv[0] == 2 && hit->uv[1] == 4 && hit->vertices[0] == 1 && hit->barycentric[0] == 0.25);
        for (int i = 0; i < 3; i++) CHECK_EQUAL(hit->normal[i], (i == 1 ? 0.5 : 0.25) * side);
    }
    myr_geometry_destroy(geometry);
    myr_mesh_destroy(mesh);
    myr_pool_destroy(pool);
}

TEST(bad_queries_and_settings_are_refused_by_name) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    myr_hits hits;
    myr_found found;
    const struct {
        myr_ray ray;
        const char *subject;
    } rays[] = {{{{NAN}, {1}, 0, 1}, "ray.origin"},
                {{{0}, {INFINITY}, 0, 1}, "ray.direction"},
                {{{0}, {1}, NAN, 1}, "near"},
                {{{0}, {1}, 0, NAN}, "far"}};
    for (uint32_t i = 0; i < COUNT_OF(rays); i++)
        CHECK_REFUSED(myr_mesh_raycast(r.mesh, &rays[i].ray, MYR_SIDE_FRONT, &hits), MYR_ERROR_NOT_FINITE,
                      rays[i].subject);
    CHECK_EQUAL(myr_mesh_raycast(r.mesh, &(myr_ray){0}, MYR_SIDE_FRONT, &hits), MYR_ERROR_DEGENERATE);
    CHECK_REFUSED(myr_mesh_query_box(r.mesh, &(myr_box){.min = {NAN}}, &found), MYR_ERROR_NOT_FINITE, "min");
    CHECK_REFUSED(myr_mesh_query_box(r.mesh, &(myr_box){.max = {NAN}}, &found), MYR_ERROR_NOT_FINITE, "max");
    CHECK_REFUSED(myr_mesh_query_sphere(r.mesh, &(myr_sphere){{NAN}, 1}, &found), MYR_ERROR_NOT_FINITE, "center");
    CHECK_REFUSED(myr_mesh_query_sphere(r.mesh, &(myr_sphere){{0}, NAN}, &found), MYR_ERROR_NOT_FINITE, "radius");
    CHECK_REFUSED(myr_mesh_set_world(r.mesh, (double[16]){NAN}), MYR_ERROR_NOT_FINITE, "world matrix");
    CHECK_REFUSED(myr_mesh_set_levels(r.mesh, &(myr_level){.distance = NAN}, 1), MYR_ERROR_OUT_OF_RANGE, "distance");
    CHECK_REFUSED(myr_mesh_set_levels(r.mesh, &(myr_level){.hysteresis = 2}, 1), MYR_ERROR_OUT_OF_RANGE, "hysteresis");
    CHECK_REFUSED(myr_mesh_set_levels(r.mesh, NULL, MYR_MAX_LEVELS), MYR_ERROR_OUT_OF_RANGE, "number of added levels");
    rig_destroy(&r);
}

TEST(empty_shapes_and_geometries_and_a_flattened_world_give_nothing) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    const myr_ray ray = {{0.1, 0.2, 5}, {0, 0, -1}, 0, INFINITY};
    myr_geometry *geometries[3] = {NULL, NULL, create_cube(1)};
    myr_found found;
    myr_hits hits;
    add_at(r.pool, 0, 0, 0);
    CHECK(myr_mesh_query_box(r.mesh, &(myr_box){{0.1}, {0}}, &found) == MYR_OK && !found.count);
    CHECK(myr_mesh_query_sphere(r.mesh, &(myr_sphere){.radius = -0.1}, &found) == MYR_OK && !found.count);
    CHECK_OK(myr_geometry_create(&(myr_geometry_desc){0}, &geometries[1]));
    for (uint32_t i = 0; i < COUNT_OF(geometries); i++) {
        myr_mesh_set_geometry(r.mesh, geometries[i]);
        myr_geometry_destroy(geometries[i]);
        rig_draw(&r);
        CHECK_OK(myr_mesh_raycast(r.mesh, &ray, MYR_SIDE_FRONT, &hits));
        CHECK(hits.count == (i == 2) && r.gpu->draw_count == (i == 2));
    }
    CHECK_OK(myr_mesh_set_world(r.mesh, (double[16]){0}));
    CHECK(myr_mesh_raycast(r.mesh, &ray, MYR_SIDE_DOUBLE, &hits) == MYR_OK && !hits.count);
    rig_destroy(&r);
}

TEST(a_mesh_of_no_capacity_has_an_empty_sphere_and_draws_nothing) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    myr_sphere sphere;
    CHECK_OK(myr_pool_shrink_to_fit(r.pool));
    CHECK_EQUAL(myr_pool_capacity(r.pool), 0);
    CHECK(myr_mesh_bounding_sphere(r.mesh, &sphere) == MYR_OK && sphere.radius < 0);
    rig_draw(&r);
    CHECK_EQUAL(r.gpu->draw_count, 0);
    rig_destroy(&r);
}

TEST(bounds_and_culling_go_by_what_is_assigned) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    myr_geometry *cube = r.mesh->levels[0].geometry;
    myr_box box;
    add_at(r.pool, 1e6F, 0, 0);
    const myr_sphere *const spheres[] = {NULL, &(myr_sphere){.radius = 1}, NULL};
    for (uint32_t i = 0; i < COUNT_OF(spheres); i++) {
        myr_mesh_assign_sphere(r.mesh, spheres[i]);
        rig_draw(&r);
        CHECK_EQUAL(r.gpu->draw_count, spheres[i] != NULL);
    }
    CHECK_EQUAL(myr_geometry_set_sphere(cube, &(myr_sphere){.radius = NAN}), MYR_ERROR_NOT_FINITE);
    CHECK_OK(myr_geometry_set_sphere(cube, &(myr_sphere){.radius = INFINITY}));
    rig_draw(&r);
    CHECK_EQUAL(r.gpu->draw_count, 1);
    CHECK_EQUAL(myr_geometry_set_box(cube, &(myr_box){.max = {0, NAN}}), MYR_ERROR_NOT_FINITE);
    CHECK_OK(myr_geometry_set_box(cube, &(myr_box){{-3, 0, 0}, {5, 1, 1}}));
    CHECK_OK(myr_mesh_bounding_box(r.mesh, &box));
    CHECK(box.min[0] == 1e6 - 3 && box.max[0] == 1e6 + 5);
    rig_destroy(&r);
}

TEST(a_large_block_is_drawn_whichever_one_of_its_instances_is_in_view) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    free(add_line(r.pool, 10000, NULL));
    for (int x = -10; x < 10020; x += 1002) {
        r.camera = camera_at(x, 0, 3);
        CHECK_OK(myr_camera_orthographic(&r.camera, -1, 1, -1, 1, 0, 10));
        rig_draw(&r);
        CHECK_EQUAL(r.gpu->draw_count, x > 0 && x < 10000);
    }
    rig_destroy(&r);
}

TEST(instances_at_one_depth_keep_their_order_as_the_camera_moves) {
    rig r = rig_create(create_pool(100, 0), MYR_LANGUAGE_GLSL);
    free(add_line(r.pool, 700, NULL));
    make_transparent(r.material);
    myr_mesh_set_flags(r.mesh, MYR_CULL_INSTANCES | MYR_SORT_INSTANCES);
    for (int x = 0; x < 700; x += 99) {
        r.camera = camera_at(x, 0, 300);
        rig_draw(&r);
        CHECK(r.gpu->instance_count > 300);
        for (uint32_t i = 1; i < r.gpu->instance_count; i++)
            CHECK_EQUAL(r.gpu->instances[i].values[12], r.gpu->instances[i - 1].values[12] + 1);
    }
    rig_destroy(&r);
}

TEST(each_camera_leaves_a_level_late_by_its_hysteresis_through_growth_and_defragmenting) {
    const struct {
        double distance;
        uint32_t camera, cuts;
    } steps[] = {{99, 0, 1},  {100, 0, 2}, {81, 0, 2},  {81, 1, 1}, {81, 0, 2},  {79, 0, 1}, {99, 0, 1},
                 {200, 0, 3}, {101, 0, 3}, {101, 1, 2}, {99, 0, 1}, {199, 0, 2}, {90, 1, 2}};
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    const myr_level levels[] = {{create_cube(3), 200, 0.5}, {create_cube(2), 100, 0.2}};
    CHECK_OK(myr_mesh_set_levels(r.mesh, levels, 2));
    myr_mesh_set_flags(r.mesh, MYR_CULL_INSTANCES);
    myr_handle unseen[COUNT_OF(steps)];
    for (uint32_t i = 0; i < COUNT_OF(steps); i++) unseen[i] = add_at(r.pool, 0, 0, 1000);
    add_at(r.pool, 0, 0, 0);
    for (uint32_t i = 0; i < COUNT_OF(steps); i++) {
        r.camera = camera_at(0, 0, steps[i].distance);
        r.camera.id = steps[i].camera;
        rig_draw(&r);
        CHECK_EQUAL(r.gpu->draw_count, 1);
        CHECK_EQUAL(r.gpu->draws[0].index_count, 36 * steps[i].cuts * steps[i].cuts);
        CHECK_OK(myr_pool_remove(r.pool, unseen[COUNT_OF(steps) - 1 - i]));
        CHECK_OK(myr_pool_reserve(r.pool, 100 + i));
    }
    for (uint32_t i = 0; i < COUNT_OF(levels); i++) myr_geometry_destroy(levels[i].geometry);
    rig_destroy(&r);
}

TEST(levels_that_find_no_memory_leave_the_old_ones) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    const myr_level levels[] = {{create_cube(2), 100, 0}, {create_cube(3), 200, 0}};
    CHECK_OK(myr_mesh_set_levels(r.mesh, levels, 1));
    add_at(r.pool, 0, 0, 0);
    r.camera = camera_at(0, 0, 300);
    fail_allocation_after(0);
    CHECK_EQUAL(myr_mesh_set_levels(r.mesh, levels, 2), MYR_ERROR_OUT_OF_MEMORY);
    rig_draw(&r);
    CHECK_EQUAL(r.gpu->draws[0].index_count, 36 * 2 * 2);
    for (uint32_t i = 0; i < COUNT_OF(levels); i++) myr_geometry_destroy(levels[i].geometry);
    rig_destroy(&r);
}

/* The brute force of the other tests takes its radii from this bound. */
TEST(no_vector_grows_by_more_than_the_stretch_and_one_does_without_shear) {
    for (uint32_t test = 0; test < 2000; test++) {
        float matrix[16], unit[3];
        double wide[16], vector[3];
        transform parts = random_transform(SCENE_UNIFORM);
        matrix_of(&parts, matrix);
        myr_widen(matrix, 16, wide);
        CHECK_NEAR(myr_stretch(wide), fmaxf(fabsf(parts.scale[0]), fmaxf(fabsf(parts.scale[1]), fabsf(parts.scale[2]))),
                   1e-5);
        fill_uniform(matrix, 12, -1, 1);
        fill_unit(unit, 3);
        myr_widen(matrix, 16, wide);
        myr_widen(unit, 3, vector);
        myr_transform(wide, vector, 0, vector);
        CHECK_AT_MOST(myr_length(vector), myr_stretch(wide) + 1e-6);
    }
}
