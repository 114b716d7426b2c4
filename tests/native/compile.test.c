/* Which programs and states are compiled ahead. */
#include "render/indirect.h"
#include "support/batched_scene.h"
#include "support/rig.h"

#include <stdlib.h>

static const double MIRROR[16] = {-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

/* Returns how many draws reached the backend. */
static uint32_t compile(rig *r, const myr_camera *camera) {
    compile_answer answer;
    CHECK_OK(recorder_compile(r->gpu, &(myr_render_item){r->mesh, r->material}, 1, camera, &answer));
    return r->gpu->compiled.pass.draw_count;
}

static void draw_compiled(rig *r) {
    uint32_t programs = r->gpu->programs_compiled;
    rig_draw(r);
    CHECK_EQUAL(r->gpu->programs_compiled, programs);
    recorder_check_was_compiled(r->gpu);
}

static myr_handle add_mirrored(myr_pool *pool, float x, float z) {
    myr_handle handle;
    CHECK_OK(myr_pool_add(pool, (float[16]){-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, z, 1}, NULL, &handle));
    return handle;
}

static myr_material *random_material(void) {
    static const uint8_t pixel[4] = {0};
    myr_material_desc desc = {0};
    if (one_in(3)) desc = (myr_material_desc){.map = pixel, .map_width = 1, .map_height = 1};
    if (one_in(3)) desc.glsl.fragment = desc.wgsl.fragment = "color.r = 1.0;";
    myr_style style = myr_style_defaults();
    style.side = (myr_side)choose(3);
    style.blending = (myr_blending)choose(2);
    style.alpha_test = one_in(3) ? 0.5F : 0;
    style.lit = one_in(2);
    style.transparent = one_in(2);
    style.depth_write = one_in(2);
    myr_material *material;
    CHECK_OK(myr_material_create(&desc, &material));
    CHECK_OK(myr_material_set_style(material, &style));
    return material;
}

TEST(compiling_an_empty_mesh_makes_one_program_and_nothing_else) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    uint32_t objects = r.gpu->objects;
    make_transparent(r.material);
    CHECK_EQUAL(compile(&r, NULL), 1);
    myr_draw_state state = r.gpu->compiled.draws[0].state;
    CHECK(state.blended && state.side == MYR_SIDE_FRONT && !r.gpu->compiled.pass.host);
    CHECK(r.gpu->objects == objects + 1 && r.gpu->programs_compiled == 1 && !r.gpu->passes);
    add_at(r.pool, 0, 0, 0);
    draw_compiled(&r);
    CHECK_EQUAL(r.gpu->draw_count, 1);
    rig_destroy(&r);
}

TEST(items_that_share_a_program_and_a_state_are_compiled_once) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_WGSL);
    myr_material *same, *blended, *custom;
    CHECK_OK(myr_material_create(&(myr_material_desc){0}, &same));
    CHECK_OK(myr_material_create(&(myr_material_desc){0}, &blended));
    CHECK_OK(myr_material_create(&(myr_material_desc){.wgsl.vertex = ""}, &custom));
    make_transparent(blended);
    const myr_render_item items[] = {{r.mesh, r.material}, {r.mesh, same}, {r.mesh, blended}, {r.mesh, custom}};
    const uint32_t draws[] = {0, 1, 1, 2, 3}, programs[] = {0, 1, 1, 1, 2};
    for (uint32_t count = 0; count <= COUNT_OF(items); count++) {
        compile_answer answer;
        CHECK_OK(recorder_compile(r.gpu, items, count, NULL, &answer));
        CHECK_EQUAL(r.gpu->compiled.pass.draw_count, draws[count]);
        CHECK_EQUAL(r.gpu->programs_compiled, programs[count]);
    }
    for (uint32_t i = 1; i < COUNT_OF(items); i++) myr_material_destroy(items[i].material);
    rig_destroy(&r);
}

TEST(a_mesh_with_a_mirrored_instance_is_compiled_for_views_with_it_and_without) {
    rig r = rig_create(create_pool(4, 0), MYR_LANGUAGE_GLSL);
    free(add_line(r.pool, 4, NULL));
    add_mirrored(r.pool, 1000, 0);
    CHECK_EQUAL(compile(&r, NULL), 2);
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        r.camera = camera_at(mirrored * 1000, 0, 20);
        draw_compiled(&r);
        CHECK_EQUAL(r.gpu->draw_count, 1);
        CHECK_EQUAL(r.gpu->draws[0].state.side, mirrored ? MYR_SIDE_DOUBLE : MYR_SIDE_FRONT);
    }
    rig_destroy(&r);
}

TEST(a_mesh_whose_mirrored_instance_has_gone_since_its_last_frame_needs_only_what_was_compiled) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    free(add_line(r.pool, 4, NULL));
    myr_handle mirrored = add_mirrored(r.pool, 0, 0);
    rig_draw(&r);
    move_to(r.pool, mirrored, 0, 0, 0);
    rig_use_material(&r, (myr_material_desc){.glsl.vertex = ""});
    compile(&r, NULL);
    draw_compiled(&r);
    rig_destroy(&r);
}

TEST(a_mirroring_camera_or_world_is_compiled_with_the_other_winding) {
    for (int mirrors = 0; mirrors < 4; mirrors++) {
        rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_WGSL);
        add_at(r.pool, 0, 0, 0);
        if (mirrors & 1) r.camera.view[0] *= -1;
        if (mirrors & 2) CHECK_OK(myr_mesh_set_world(r.mesh, MIRROR));
        CHECK_EQUAL(compile(&r, &r.camera), 1);
        CHECK_EQUAL(r.gpu->compiled.draws[0].state.side, mirrors % 3 ? MYR_SIDE_BACK : MYR_SIDE_FRONT);
        draw_compiled(&r);
        rig_destroy(&r);
    }
}

TEST(frames_of_levels_with_random_materials_need_only_what_was_compiled) {
    enum { LEVELS = 3 };
    for (uint32_t trial = 0; trial < 100; trial++) {
        rig r = rig_create(create_pool(trial % 2 * 4, 0), (myr_language)choose(2));
        const myr_level levels[] = {{create_cube(2), 100, 0}, {create_cube(3), 200, 0}};
        myr_material *materials[LEVELS];
        CHECK_OK(myr_mesh_set_levels(r.mesh, levels, COUNT_OF(levels)));
        myr_mesh_set_flags(r.mesh, choose(8));
        for (uint32_t i = 0; i < LEVELS; i++) materials[i] = random_material();
        myr_material_destroy(r.material);
        r.material = materials[0];
        for (uint32_t level = 1; level < LEVELS; level++) {
            if (!one_in(4)) CHECK_OK(myr_mesh_set_level_material(r.mesh, level, materials[level]));
        }
        free(add_line(r.pool, 8, NULL));
        if (one_in(2)) add_mirrored(r.pool, 1000, 0);
        compile(&r, NULL);
        for (uint32_t i = 0; i < LEVELS * 2; i++) {
            r.camera = camera_at(i % 2 * 1000, 0, 50 + i % LEVELS * 100);
            draw_compiled(&r);
            CHECK(i % 2 || r.gpu->draw_count);
        }
        for (uint32_t i = 1; i < LEVELS; i++) {
            myr_material_destroy(materials[i]);
            myr_geometry_destroy(levels[i - 1].geometry);
        }
        rig_destroy(&r);
    }
}

TEST(frames_of_random_models_need_only_what_was_compiled) {
    uint32_t drawn = 0;
    for (uint32_t seed = 1; seed <= 30; seed++) {
        batched_scene *s = batched_scene_create(seed, false);
        for (int i = 0; i < 60; i++) batched_scene_edit(s);
        rig r = {.mesh = s->mesh, .material = random_material(), .gpu = recorder_create(seed % 2, 1 << 16)};
        myr_material *materials[SCENE_MATERIALS];
        for (uint32_t i = 0; i < SCENE_MATERIALS; i++) {
            materials[i] = random_material();
            if (!one_in(4)) CHECK_OK(myr_mesh_set_part_material(s->mesh, i, materials[i]));
        }
        compile(&r, NULL);
        for (int frame = 0; frame < 8; frame++) {
            r.camera = camera_at(s->world[12] + uniform(-50, 50), s->world[13], s->world[14] + uniform(-50, 200));
            draw_compiled(&r);
            drawn += r.gpu->draw_count;
        }
        for (uint32_t i = 0; i < SCENE_MATERIALS; i++) myr_material_destroy(materials[i]);
        myr_material_destroy(r.material);
        recorder_destroy(r.gpu);
        batched_scene_destroy(s);
    }
    CHECK(drawn > 100);
}

TEST(instances_that_the_gpu_keeps_are_compiled_for_both_windings) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_WGSL);
    CHECK(myr_cache_create(sizeof(myr_indirect_source), &r.mesh->caches, &r.gpu->renderer->indirect_sources, NULL));
    CHECK_EQUAL(compile(&r, NULL), 2);
    const recorded_draw *draws = r.gpu->compiled.draws;
    CHECK(draws[0].state.side == MYR_SIDE_FRONT && draws[1].state.side == MYR_SIDE_BACK);
    CHECK_EQUAL(draws[0].program, draws[1].program);
    rig_destroy(&r);
}

TEST(only_a_guest_compiles_for_a_target_and_for_reversed_depth) {
    for (int i = 0; i < 4; i++) {
        bool is_guest = i & 1, reversed = i & 2;
        rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_WGSL);
        if (is_guest) recorder_destroy(r.gpu);
        if (is_guest) r.gpu = recorder_create_guest(MYR_LANGUAGE_WGSL, 16);
        if (reversed) change_depth_range(&r.camera, MYR_DEPTH_ONE_TO_ZERO);
        add_at(r.pool, 0, 0, 0);
        compile(&r, &r.camera);
        CHECK(r.gpu->compiled.pass.host == (is_guest ? &r.gpu->host : NULL));
        CHECK_EQUAL(r.gpu->compiled.pass.reversed, is_guest && reversed);
        draw_compiled(&r);
        rig_destroy(&r);
    }
}

TEST(compiling_leaves_the_last_frame_to_be_picked_and_counted) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    myr_handle handle = add_at(r.pool, 0, 0, 0);
    pick_answer picked;
    rig_draw(&r);
    rig other = r;
    CHECK_OK(myr_material_create(&(myr_material_desc){.glsl.vertex = ""}, &other.material));
    compile(&other, NULL);
    myr_render_info info = myr_renderer_info(r.gpu->renderer);
    CHECK(info.draw_calls == 1 && info.instances_drawn == 1);
    recorder_pick(r.gpu, 0, &picked);
    CHECK_EQUAL(picked.handle, handle);
    myr_material_destroy(other.material);
    rig_destroy(&r);
}
