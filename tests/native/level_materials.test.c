/* Levels of detail with materials of their own. A material is known by its red, which is its number. */
#include "support/rig.h"

enum { LEVELS = 3, PER_LEVEL = 4 };

/* Given the far one first. Level i has i + 1 cuts. */
static myr_status set_levels(myr_mesh *mesh, bool runs_out) {
    const myr_level levels[] = {{create_cube(3), 200, 0}, {create_cube(2), 100, 0}};
    if (runs_out) fail_allocation_after(0);
    myr_status status = myr_mesh_set_levels(mesh, levels, COUNT_OF(levels));
    for (uint32_t i = 0; i < COUNT_OF(levels); i++) myr_geometry_destroy(levels[i].geometry);
    return status;
}

/* Each level has a hundred of distance, and the chunks have some of each. The item's material is number 1. */
static rig create_forest(uint32_t chunk_size) {
    rig r = rig_create(create_pool(chunk_size, 0), MYR_LANGUAGE_WGSL);
    for (uint32_t i = 0; i < LEVELS * PER_LEVEL; i++) add_at(r.pool, 0, 0, -(float)(i % LEVELS * 100 + 10 + i));
    CHECK_OK(set_levels(r.mesh, false));
    r.camera = camera_at(0, 0, 0);
    return r;
}

static uint32_t level_of(const drawn_instance *instance) {
    return (uint32_t)-instance->values[14] / 100;
}

static void check_materials(rig *r, const uint32_t numbers[LEVELS]) {
    uint32_t seen = 0;
    rig_draw(r);
    CHECK_EQUAL(r->gpu->instance_count, LEVELS * PER_LEVEL);
    CHECK_EQUAL(myr_renderer_info(r->gpu->renderer).instances_drawn, LEVELS * PER_LEVEL);
    for (uint32_t i = 0; i < r->gpu->instance_count; i++) {
        const drawn_instance *instance = &r->gpu->instances[i];
        const recorded_draw *draw = &r->gpu->draws[instance->draw];
        uint32_t level = level_of(instance);
        CHECK_EQUAL(draw->uniforms.color[0], numbers[level]);
        CHECK_EQUAL(draw->index_count, 36 * (level + 1) * (level + 1));
        seen |= 1U << ((uint32_t)-instance->values[14] % 100 - 10);
    }
    CHECK_EQUAL(seen, (1U << LEVELS * PER_LEVEL) - 1);
}

/* `blended` has a bit for each level. */
static void check_blended_come_last(const rig *r, uint32_t blended, bool sorted) {
    const drawn_instance *last_blended = NULL;
    for (uint32_t i = 0; i < r->gpu->instance_count; i++) {
        const drawn_instance *instance = &r->gpu->instances[i];
        bool is_blended = blended >> level_of(instance) & 1;
        CHECK_EQUAL(r->gpu->draws[instance->draw].state.blended, is_blended);
        if (last_blended) CHECK(is_blended && level_of(instance) <= level_of(last_blended));
        if (last_blended && sorted) CHECK(instance->values[14] > last_blended->values[14]);
        if (is_blended) last_blended = instance;
    }
}

TEST(any_mix_of_opaque_and_blended_levels_draws_each_instance_once_and_the_blended_last) {
    for (uint32_t i = 0; i < 32; i++) {
        uint32_t blended = i % 8;
        bool sorted = i & 8;
        rig r = create_forest(i & 16 ? 5 : 0);
        myr_material *materials[] = {create_material(2, blended & 2), create_material(3, blended & 4)};
        if (blended & 1) make_transparent(r.material);
        myr_mesh_set_flags(r.mesh, sorted ? MYR_SORT_INSTANCES : 0);
        check_materials(&r, (uint32_t[]){1, 1, 1});
        for (uint32_t level = 1; level < LEVELS; level++)
            CHECK_OK(myr_mesh_set_level_material(r.mesh, level, materials[level - 1]));
        check_materials(&r, (uint32_t[]){1, 2, 3});
        check_blended_come_last(&r, blended, sorted);
        CHECK_EQUAL(rig_draw(&r) + r.gpu->copied, 0);
        for (uint32_t k = 0; k < LEVELS * PER_LEVEL; k++) {
            pick_answer answer;
            float matrix[16];
            recorder_pick(r.gpu, k, &answer);
            CHECK_OK(myr_pool_get(r.pool, answer.handle, MYR_COLUMN_MATRIX, matrix));
            CHECK_EQUAL(matrix[14], r.gpu->instances[k].values[14]);
        }
        rig_destroy(&r);
        for (uint32_t k = 0; k < COUNT_OF(materials); k++) myr_material_destroy(materials[k]);
    }
}

TEST(a_blended_level_is_drawn_after_the_opaque_levels_of_later_items) {
    rig r = create_forest(0), other = create_forest(0);
    myr_material *glass = create_material(2, true);
    CHECK_OK(myr_mesh_set_level_material(r.mesh, 1, glass));
    const myr_render_item items[] = {{r.mesh, r.material}, {other.mesh, other.material}};
    CHECK_OK(recorder_render(r.gpu, items, 2, &r.camera));
    CHECK_EQUAL(r.gpu->draw_count, 6);
    for (uint32_t i = 0; i < 6; i++) CHECK_EQUAL(r.gpu->draws[i].state.blended, i == 5);
    myr_material_destroy(glass);
    rig_destroy(&r);
    rig_destroy(&other);
}

TEST(a_level_material_holds_until_it_is_replaced_or_destroyed_or_the_levels_are_set_again) {
    rig r = create_forest(0);
    myr_material *second = create_material(2, false), *third = create_material(3, true);
    CHECK_OK(myr_mesh_set_level_material(r.mesh, 1, second));
    CHECK_OK(myr_mesh_set_level_material(r.mesh, 1, second));
    CHECK_OK(myr_mesh_set_level_material(r.mesh, 2, second));
    myr_mesh_release_caches(r.mesh);
    check_materials(&r, (uint32_t[]){1, 2, 2});
    make_transparent(second);
    rig_draw(&r);
    check_blended_come_last(&r, 6, false);

    CHECK_OK(myr_mesh_set_level_material(r.mesh, 1, third));
    CHECK_OK(myr_mesh_set_level_material(r.mesh, 2, NULL));
    CHECK_OK(myr_mesh_set_level_material(r.mesh, 2, NULL));
    check_materials(&r, (uint32_t[]){1, 3, 1});
    CHECK_OK(set_levels(r.mesh, false));
    check_materials(&r, (uint32_t[]){1, 1, 1});

    CHECK_OK(myr_mesh_set_level_material(r.mesh, 1, second));
    CHECK_OK(myr_mesh_set_level_material(r.mesh, 2, third));
    rig_draw(&r);
    myr_material_destroy(second);
    check_materials(&r, (uint32_t[]){1, 1, 3});
    myr_material_destroy(third);
    rig_destroy(&r);
}

TEST(a_level_keeps_its_material_when_a_call_is_refused_or_a_frame_runs_out_of_memory) {
    rig r = create_forest(5);
    myr_material *second = create_material(2, false), *third = create_material(3, true);
    alloc_faults trial = {.enabled = true};
    myr_mesh_set_flags(r.mesh, MYR_SORT_INSTANCES);
    CHECK_OK(myr_mesh_set_level_material(r.mesh, 1, second));
    CHECK_REFUSED(myr_mesh_set_level_material(r.mesh, 0, third), MYR_ERROR_OUT_OF_RANGE, "level");
    CHECK_REFUSED(myr_mesh_set_level_material(r.mesh, LEVELS, third), MYR_ERROR_OUT_OF_RANGE, "level");
    CHECK_EQUAL(set_levels(r.mesh, true), MYR_ERROR_OUT_OF_MEMORY);
    fail_allocation_after(0);
    CHECK_EQUAL(myr_mesh_set_level_material(r.mesh, 1, third), MYR_ERROR_OUT_OF_MEMORY);
    CHECK_OK(myr_mesh_set_level_material(r.mesh, 2, third));
    FAIL_EACH_ALLOCATION(trial, rig_render(&r), CHECK(!myr_renderer_info(r.gpu->renderer).instances_drawn))
    CHECK(trial.status == MYR_OK && trial.tries > 10);
    check_materials(&r, (uint32_t[]){1, 2, 3});
    rig_destroy(&r);
    myr_material_destroy(second);
    myr_material_destroy(third);
}
