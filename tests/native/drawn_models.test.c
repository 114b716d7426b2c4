/* Meshes with models in the renderer. A geometry is known by the z of its vertices, a material by its red, an instance
 * by its x, and a part's matrix by its y. */
#include "support/alloc_faults.h"
#include "support/rig.h"

#include <stdlib.h>

enum { TRIANGLE_BYTES = 3 * sizeof(myr_vertex) + 3 * sizeof(uint32_t), MOST_MODELS = 64 };

typedef enum way { MULTI_DRAW, LOOP, WGSL, WAYS } way;

/* Vertex i is at x = i. */
static myr_geometry *create_strip(uint32_t name, uint32_t triangles) {
    float *positions = allocate(triangles, 9 * sizeof *positions);
    for (size_t i = 0; i < (size_t)triangles * 3; i++)
        memcpy(positions + i * 3, (float[]){(float)i, (float)(i % 2), (float)name}, 3 * sizeof *positions);
    myr_geometry *geometry;
    CHECK_OK(
        myr_geometry_create(&(myr_geometry_desc){.positions = positions, .vertex_count = triangles * 3}, &geometry));
    free(positions);
    return geometry;
}

/* The item's material is named 1. */
static rig create_scene(way how, uint32_t buffer_rows) {
    rig r = {.camera = camera_at(0, 0, 10000),
             .material = create_material(1, false),
             .gpu = recorder_create(how == WGSL ? MYR_LANGUAGE_WGSL : MYR_LANGUAGE_GLSL, buffer_rows)};
    r.gpu->gpu.has_multi_draw = how == MULTI_DRAW;
    r.pool = create_pool_with_models();
    CHECK_OK(myr_mesh_create(r.pool, NULL, &r.mesh));
    myr_mesh_set_flags(r.mesh, MYR_CULL_INSTANCES);
    return r;
}

static myr_model add_parts(myr_pool *pool, const myr_part *parts, uint32_t count) {
    myr_model model;
    CHECK_OK(myr_pool_add_model(pool, &(myr_model_desc){.parts = parts, .part_count = count}, &model));
    return model;
}

/* One part, with a geometry of its own, raised by `y`. */
static myr_model add_strip(myr_pool *pool, uint32_t name, uint32_t triangles, uint32_t material, double y) {
    const double matrix[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1};
    myr_part part = {.geometry = create_strip(name, triangles), .matrix = matrix, .material = material};
    myr_model model = add_parts(pool, &part, 1);
    myr_geometry_destroy(part.geometry);
    return model;
}

static myr_handle place(myr_pool *pool, myr_model model, float x, float z) {
    float matrix[16];
    myr_handle handle;
    translation(x, 0, z, matrix);
    CHECK_OK(myr_pool_add_with_model(pool, model, matrix, NULL, &handle));
    return handle;
}

static void remove_model(myr_pool *pool, myr_model model) {
    CHECK_OK(myr_pool_remove_model(pool, model, &(uint32_t){0}));
}

static float material_of(const rig *r, uint32_t drawn) {
    return r->gpu->draws[r->gpu->instances[drawn].draw].uniforms.color[0];
}

/* The one part that was drawn of that geometry, for the instance at x. */
static uint32_t find_part(const rig *r, uint32_t name, float x) {
    uint32_t found = 0, count = 0;
    for (uint32_t i = 0; i < r->gpu->instance_count; i++) {
        const drawn_instance *part = &r->gpu->instances[i];
        if (part->values[12] != x || part->first_corner[2] != (float)name) continue;
        found = i;
        count++;
    }
    CHECK_EQUAL(count, 1);
    return found;
}

static void check_strip(const rig *r, uint32_t name, float x, uint32_t triangles, float y) {
    const drawn_instance *part = &r->gpu->instances[find_part(r, name, x)];
    CHECK_EQUAL(part->index_count, triangles * 3);
    CHECK(part->first_corner[0] == 0 && part->last_corner[0] == (float)(triangles * 3 - 1));
    CHECK(part->last_corner[2] == (float)name && part->part_matrix[7] == y);
}

TEST(each_part_is_drawn_once_with_its_triangles_and_a_shared_geometry_is_uploaded_once) {
    for (way how = 0; how < WAYS; how++) {
        rig r = create_scene(how, 1024);
        myr_geometry *shared = create_strip(1, 5), *other = create_strip(2, 2), *empty = create_strip(3, 0);
        const myr_part parts[] = {{.geometry = shared, .first_triangle = 1, .triangle_count = 2},
                                  {.geometry = other, .material = 3},
                                  {.geometry = empty}};
        myr_model both = add_parts(r.pool, parts, 3), whole = add_parts(r.pool, &(myr_part){.geometry = shared}, 1);
        place(r.pool, both, 1, 0);
        place(r.pool, whole, 2, 0);
        place(r.pool, both, 3, 0);
        place(r.pool, add_parts(r.pool, NULL, 0), 1e6F, 0);
        rig_draw(&r);
        CHECK_EQUAL(r.gpu->written[MYR_RESOURCE_VERTICES] + r.gpu->written[MYR_RESOURCE_INDICES], 7 * TRIANGLE_BYTES);
        CHECK(r.gpu->instance_count == 5 && r.gpu->draw_count == 2);
        CHECK_EQUAL(r.gpu->call_count, how == MULTI_DRAW ? 2 : 3);
        CHECK_EQUAL(myr_renderer_info(r.gpu->renderer).instances_drawn, 3);
        check_strip(&r, 1, 2, 5, 0);
        for (int x = 1; x <= 3; x += 2) {
            const drawn_instance *some = &r.gpu->instances[find_part(&r, 1, (float)x)];
            CHECK(some->first_corner[0] == 3 && some->last_corner[0] == 8);
            check_strip(&r, 2, (float)x, 2, 0);
        }
        /* The models keep them, on the GPU too. */
        for (uint32_t i = 0; i < COUNT_OF(parts); i++) myr_geometry_destroy(parts[i].geometry);
        remove_model(r.pool, both);
        rig_draw(&r);
        CHECK_EQUAL(r.gpu->written[MYR_RESOURCE_VERTICES], 0);
        check_strip(&r, 1, 2, 5, 0);
        rig_destroy(&r);
    }
}

TEST(a_part_material_holds_until_it_is_replaced_taken_away_or_destroyed) {
    rig r = create_scene(WGSL, 1024), plain = rig_create(create_pool(0, 0), MYR_LANGUAGE_WGSL);
    myr_material *glass = create_material(2, true), *stone = create_material(3, false),
                 *wood = create_material(4, false);
    for (uint32_t i = 0; i < 3; i++) place(r.pool, add_strip(r.pool, i, 1, i * 10, 0), 0, 0);
    CHECK_REFUSED(myr_mesh_set_part_material(r.mesh, MYR_MAX_PARTS, glass), MYR_ERROR_OUT_OF_RANGE, "number");
    CHECK_EQUAL(myr_mesh_set_part_material(plain.mesh, 0, glass), MYR_ERROR_NEEDS_MODELS);
    CHECK_OK(myr_mesh_set_part_material(r.mesh, 5, NULL));
    alloc_faults trial = {.enabled = true};
    FAIL_EACH_ALLOCATION(trial, myr_mesh_set_part_material(r.mesh, 0, glass), rig_draw(&r));
    CHECK_OK(myr_mesh_set_part_material(r.mesh, 10, wood));
    FAIL_EACH_ALLOCATION(trial, myr_mesh_set_part_material(r.mesh, 10, stone),
                         (rig_draw(&r), CHECK_EQUAL(material_of(&r, 0), 4)));
    CHECK_OK(myr_mesh_set_part_material(r.mesh, 10, stone));
    myr_mesh_release_caches(r.mesh);
    rig_draw(&r);
    CHECK(material_of(&r, 0) == 3 && material_of(&r, 1) == 1 && material_of(&r, 2) == 2);
    CHECK(find_part(&r, 0, 0) == 2 && r.gpu->draws[2].state.blended);
    CHECK_EQUAL(myr_renderer_info(r.gpu->renderer).instances_drawn, 3);

    myr_material_destroy(glass);
    CHECK_OK(myr_mesh_set_part_material(r.mesh, 10, NULL));
    CHECK_OK(myr_mesh_set_part_material(r.mesh, 20, wood));
    rig_draw(&r);
    CHECK(material_of(&r, 0) == 1 && material_of(&r, 1) == 1 && material_of(&r, 2) == 4);
    rig_destroy(&r);
    rig_destroy(&plain);
    myr_material_destroy(stone);
    myr_material_destroy(wood);
}

TEST(sorted_parts_go_far_to_near_across_models_for_eight_bytes_each) {
    for (way how = 0; how < WAYS; how++) {
        rig r = create_scene(how, 1024);
        myr_material *glass = create_material(2, true);
        make_transparent(r.material);
        CHECK_OK(myr_mesh_set_part_material(r.mesh, 1, glass));
        myr_mesh_set_flags(r.mesh, MYR_CULL_INSTANCES | MYR_SORT_INSTANCES);
        myr_model models[4];
        for (uint32_t i = 0; i < 4; i++) models[i] = add_strip(r.pool, 0, i + 1, i / 2, i);
        /* Those of the second material are all farther away. */
        for (uint32_t i = 0; i < 40; i++) place(r.pool, models[i / 20 * 2 + i / 2 % 3 % 2], (float)i, (float)i * -100);
        rig_draw(&r);
        CHECK_EQUAL(rig_draw(&r), 0);
        for (uint32_t i = 0; i < 40; i++) {
            uint32_t model = i / 20 * 2 + i / 2 % 3 % 2;
            check_strip(&r, 0, (float)i, model + 1, (float)model);
            CHECK_EQUAL(find_part(&r, 0, (float)i), 39 - i);
        }
        r.camera.view[0] = r.camera.view[10] = -1; /* from the other side */
        CHECK_AT_MOST(rig_draw(&r), 40 * 8);
        for (uint32_t i = 0; i < 40; i++) CHECK_EQUAL(find_part(&r, 0, (float)i), i);
        rig_destroy(&r);
        myr_material_destroy(glass);
    }
}

TEST(only_materials_with_something_mirrored_leave_the_choice_of_faces_to_the_shader) {
    rig r = create_scene(MULTI_DRAW, 1024);
    place(r.pool, add_strip(r.pool, 1, 1, 0, 0), 0, 0);
    myr_handle handle = place(r.pool, add_strip(r.pool, 2, 1, 1, 0), 0, 0);
    CHECK_OK(myr_pool_set(r.pool, handle, MYR_COLUMN_MATRIX, (float[16]){[0] = -1, [5] = 1, [10] = 1, [15] = 1}));
    rig_draw(&r);
    CHECK(r.gpu->draws[0].state.side == MYR_SIDE_FRONT && r.gpu->draws[0].uniforms.side == MYR_SIDE_DOUBLE);
    CHECK(r.gpu->draws[1].state.side == MYR_SIDE_DOUBLE && r.gpu->draws[1].uniforms.side == MYR_SIDE_FRONT);
    rig_destroy(&r);
}

TEST(models_that_stream_through_upload_themselves_alone_and_leave_memory_flat) {
    for (way how = 0; how < WAYS; how++) {
        rig r = create_scene(how, 1024);
        myr_model models[MOST_MODELS] = {0};
        uint32_t names[MOST_MODELS] = {0};
        size_t settled = 0;
        for (uint32_t name = 1; name < 600; name++) {
            uint32_t at = name * 37 % MOST_MODELS, triangles = 1 + name % 5;
            if (models[at]) remove_model(r.pool, models[at]);
            models[at] = add_strip(r.pool, names[at] = name, triangles, 0, name);
            place(r.pool, models[at], (float)at, 0);
            rig_draw(&r);
            CHECK_EQUAL(r.gpu->written[MYR_RESOURCE_VERTICES] + r.gpu->written[MYR_RESOURCE_INDICES],
                        triangles * TRIANGLE_BYTES);
            CHECK_AT_MOST(r.gpu->written[MYR_RESOURCE_MATRICES], 64 + 48);
            for (uint32_t i = 0; i < MOST_MODELS; i++) {
                if (models[i]) check_strip(&r, names[i], (float)i, 1 + names[i] % 5, (float)names[i]);
            }
            if (name == 200) settled = r.gpu->bytes;
        }
        CHECK_EQUAL(r.gpu->bytes, settled);
        uint32_t objects = r.gpu->objects;
        for (uint32_t i = 0; i < MOST_MODELS; i++) remove_model(r.pool, models[i]);
        rig_draw(&r);
        CHECK(r.gpu->draw_count == 0 && r.gpu->objects <= objects - 3);
        rig_destroy(&r);
    }
}

TEST(geometry_is_packed_again_at_the_limit_of_the_gpu_and_refused_past_it) {
    rig r = create_scene(LOOP, 1024);
    r.gpu->gpu.max_buffer_bytes = 90 * sizeof(myr_vertex);
    myr_model models[3];
    for (uint32_t i = 0; i < 3; i++) place(r.pool, models[i] = add_strip(r.pool, i, 10, 0, 0), 0, 0);
    rig_draw(&r);
    remove_model(r.pool, models[0]);
    remove_model(r.pool, models[2]);
    place(r.pool, add_strip(r.pool, 3, 20, 0, 0), 0, 0);
    rig_draw(&r);
    myr_model too_many = add_strip(r.pool, 4, 1, 0, 0);
    CHECK_REFUSED(rig_render(&r), MYR_ERROR_GPU_LIMIT, "number of vertices");
    CHECK_EQUAL(myr_last_error().value, 93);
    remove_model(r.pool, too_many);
    rig_draw(&r);
    check_strip(&r, 1, 0, 10, 0);
    check_strip(&r, 3, 0, 20, 0);
    rig_destroy(&r);
}

TEST(more_instances_than_one_buffer_holds_are_refused_but_more_capacity_is_not) {
    rig r = create_scene(WGSL, 8);
    myr_model model = add_strip(r.pool, 1, 1, 0, 0);
    CHECK_OK(myr_pool_reserve(r.pool, 100));
    for (uint32_t i = 0; i < 8; i++) place(r.pool, model, (float)i, 0);
    rig_draw(&r);
    CHECK_EQUAL(r.gpu->instance_count, 8);
    place(r.pool, model, 8, 0);
    CHECK_REFUSED(rig_render(&r), MYR_ERROR_GPU_LIMIT, "number of instances");
    rig_destroy(&r);
}

TEST(a_copy_with_other_models_under_the_same_numbers_or_with_none_is_drawn_as_itself) {
    rig r = create_scene(MULTI_DRAW, 1024), other = create_scene(LOOP, 1024);
    place(r.pool, add_strip(r.pool, 1, 4, 0, 1), 0, 0);
    place(other.pool, add_strip(other.pool, 2, 3, 0, 2), 0, 0);
    rig_draw(&r);
    CHECK_OK(myr_pool_copy(r.pool, other.pool));
    rig_draw(&r);
    rig_draw(&other);
    check_strip(&r, 2, 0, 3, 2);
    check_strip(&other, 2, 0, 3, 2);
    myr_pool *plain = create_pool(0, 0);
    CHECK_OK(myr_pool_copy(r.pool, plain));
    rig_draw(&r);
    CHECK_EQUAL(r.gpu->draw_count, 0);
    myr_pool_destroy(plain);
    rig_destroy(&r);
    rig_destroy(&other);
}

TEST(picks_go_by_the_last_frame_whatever_has_become_of_its_models) {
    for (way how = 0; how < WAYS; how++) {
        rig r = create_scene(how, 1024);
        myr_model gone = add_strip(r.pool, 1, 2, 0, 1), kept = add_strip(r.pool, 2, 2, 1, 2);
        place(r.pool, gone, 0, 0);
        myr_handle handle = place(r.pool, kept, 1, 0);
        pick_answer answer;
        rig_draw(&r);
        remove_model(r.pool, gone);
        place(r.pool, add_strip(r.pool, 3, 2, 0, 3), 2, 0);
        recorder_pick(r.gpu, 0, &answer);
        CHECK(answer.status == MYR_OK && answer.handle == 0);
        check_strip(&r, 1, 0, 2, 1);
        recorder_pick(r.gpu, 1, &answer);
        CHECK_EQUAL(answer.handle, handle);
        myr_mesh_release_caches(r.mesh);
        recorder_pick(r.gpu, 0, &answer);
        CHECK(answer.handle == 0 && r.gpu->draw_count == 0);
        rig_destroy(&r);
    }
}

/* Each try starts from the same state, so that what an earlier one left behind spares no allocation. */
TEST(a_frame_that_runs_out_of_memory_at_any_point_is_followed_by_a_right_one) {
    for (uint32_t i = 0; i < WAYS * 2; i++) {
        bool has_drawn = i % 2, failed = true;
        for (int32_t successes = 0; failed; successes++) {
            rig r = create_scene(i / 2, 1024);
            myr_model gone = add_strip(r.pool, 1, 2, 0, 1);
            place(r.pool, gone, 0, 0);
            place(r.pool, add_strip(r.pool, 2, 3, 1, 2), 0, 0);
            if (has_drawn) rig_draw(&r);
            remove_model(r.pool, gone);
            for (uint32_t name = 3; name < 6; name++) place(r.pool, add_strip(r.pool, name, name, name, name), 0, 0);
            fail_allocation_after(successes);
            myr_status status = rig_render(&r);
            fail_allocation_after(-1);
            failed = status != MYR_OK;
            CHECK(failed ? ran_out(status) : successes > 10);
            rig_draw(&r);
            CHECK_EQUAL(r.gpu->instance_count, 4);
            check_strip(&r, 2, 0, 3, 2);
            for (uint32_t name = 3; name < 6; name++) check_strip(&r, name, 0, name, (float)name);
            rig_destroy(&r);
        }
    }
}
