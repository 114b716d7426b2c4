/* A renderer's settings, its reads, and a GPU that goes away or runs out. */
#include "render/renderer.h"
#include "render/indirect.h"
#include "support/rig.h"

#include <math.h>
#include <stdlib.h>

typedef struct callback_result {
    uint32_t calls;
    myr_status status;
    uint8_t rgba[3][4][4];
} callback_result;

static void on_pixels(void *user, myr_status status, const uint8_t *rgba, uint32_t width, uint32_t height) {
    callback_result *answer = user;
    *answer = (callback_result){.calls = answer->calls + 1, .status = status};
    if (status == MYR_OK) memcpy(answer->rgba, rgba, (size_t)width * height * 4);
}

static void on_error(void *user, myr_status status, const char *message) {
    CHECK(status != MYR_OK && !message);
    on_pixels(user, status, NULL, 0, 0);
}

static myr_status read_pixels(rig *r, callback_result *answer) {
    *answer = (callback_result){0};
    myr_renderer_read_pixels(r->gpu->renderer, on_pixels, answer);
    CHECK_EQUAL(answer->calls, !r->gpu->reads_late);
    return answer->status;
}

static rig create_drawn(void) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    free(add_line(r.pool, 10, NULL));
    rig_draw(&r);
    return r;
}

TEST(bad_settings_and_frames_are_refused_and_the_renderer_goes_on) {
    rig r = create_drawn();
    myr_renderer *renderer = r.gpu->renderer;
    const myr_render_item twice[] = {{r.mesh, r.material}, {r.mesh, r.material}};
    CHECK_REFUSED(myr_renderer_resize(renderer, 0, 1), MYR_ERROR_OUT_OF_RANGE, "width");
    CHECK_REFUSED(myr_renderer_resize(renderer, 1, 0), MYR_ERROR_OUT_OF_RANGE, "height");
    CHECK_REFUSED(myr_renderer_resize(renderer, UINT32_MAX, UINT32_MAX), MYR_ERROR_GPU_LIMIT, "size in pixels");
    CHECK_REFUSED(myr_renderer_set_clear_color(renderer, (float[]){0, NAN, 0, 1}), MYR_ERROR_NOT_FINITE, "color");
    CHECK_REFUSED(myr_renderer_set_lights(renderer, &(myr_lights){.ambient = {NAN}}), MYR_ERROR_NOT_FINITE, "ambient");
    CHECK_REFUSED(recorder_render(r.gpu, twice, 2, &r.camera), MYR_ERROR_REPEATED, "mesh");
    CHECK_REFUSED(recorder_render(r.gpu, twice, 1, &(myr_camera){.view = {NAN}}), MYR_ERROR_NOT_FINITE, "camera");
    CHECK_EQUAL(rig_draw(&r), 0);
    CHECK_EQUAL(r.gpu->instance_count, 10);
    r.gpu->gpu.max_buffer_bytes = 100;
    myr_renderer_drop_resources(renderer);
    CHECK_REFUSED(rig_render(&r), MYR_ERROR_GPU_LIMIT, "size of a buffer");
    rig_destroy(&r);
}

TEST(the_clear_colour_is_premultiplied_srgb_and_lights_are_in_view_space) {
    rig r = create_drawn();
    CHECK_OK(myr_renderer_set_clear_color(r.gpu->renderer, (float[]){0.2140411F, 7, -1, 0.5F}));
    CHECK_OK(myr_renderer_set_lights(r.gpu->renderer, &(myr_lights){{0.25F}, {0.5F}, {3, 0, 0}}));
    CHECK_OK(myr_camera_look_at(&r.camera, (double[]){50, 0, 0}, (double[3]){0}, (double[]){0, 1, 0}));
    rig_draw(&r);
    const myr_uniforms *uniforms = &r.gpu->draws[0].uniforms;
    for (int i = 0; i < 4; i++) CHECK_NEAR(r.gpu->clear[i], ((float[]){0.25F, 0.5F, 0, 0.5F})[i], 1e-6);
    for (int i = 0; i < 3; i++) CHECK_NEAR(uniforms->light_direction[i], i == 2, 1e-6);
    CHECK(uniforms->ambient[0] == 0.25F && uniforms->directional[0] == 0.5F);
    rig_destroy(&r);
}

TEST(opaque_meshes_go_first_as_given_and_then_transparent_ones_from_far_to_near) {
    const float depths[] = {-5, 8, -9, 3, 1}, expected[] = {8, 3, -9, -5, 1};
    rig rigs[COUNT_OF(depths)];
    myr_render_item items[COUNT_OF(depths)];
    for (uint32_t i = 0; i < COUNT_OF(depths); i++) {
        rigs[i] = rig_create(create_pool(0, 0), MYR_LANGUAGE_WGSL);
        add_at(rigs[i].pool, 0, 0, depths[i]);
        if (i % 2 == 0) make_transparent(rigs[i].material);
        items[i] = (myr_render_item){rigs[i].mesh, rigs[i].material};
    }
    recorder *gpu = rigs[0].gpu;
    alloc_faults trial = {.enabled = true};
    FAIL_EACH_ALLOCATION(trial, recorder_render(gpu, items, COUNT_OF(items), &rigs[0].camera), CHECK(!gpu->draw_count))
    for (uint32_t i = 0; i < COUNT_OF(depths); i++) {
        pick_answer answer;
        recorder_pick(gpu, i, &answer);
        CHECK_EQUAL(gpu->instances[i].values[14], expected[i]);
        CHECK_EQUAL(depths[answer.item], expected[i]);
    }
    for (uint32_t i = 0; i < COUNT_OF(depths); i++) rig_destroy(&rigs[i]);
}

TEST(pixels_come_as_rgba_from_the_top_and_a_read_always_ends) {
    rig r = create_drawn();
    callback_result answer;
    alloc_faults trial = {.enabled = true};
    FAIL_EACH_ALLOCATION(trial, read_pixels(&r, &answer), (void)0)
    for (uint8_t y = 0; y < 3; y++) {
        for (uint8_t x = 0; x < 4; x++) CHECK(same_bytes(answer.rgba[y][x], (uint8_t[]){x, y, 200, 255}, 4));
    }
    r.gpu->reads_late = true;
    read_pixels(&r, &answer);
    rig_destroy(&r);
    CHECK(answer.calls == 1 && answer.status == MYR_ERROR_GPU_LOST);
}

TEST(a_pick_names_the_instance_of_its_frame_or_none) {
    enum { MOVED, REMOVED, CLEARED, DESTROYED, FATES };
    for (uint32_t test = 0; test < FATES * 2; test++) {
        rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_WGSL);
        uint32_t fate = test / 2;
        myr_handle handle = 0, first;
        pick_answer answer;
        CHECK_OK(myr_pool_set_count(r.pool, 3));
        if (test % 2) CHECK_OK(myr_pool_handle_at(r.pool, 2, &handle));
        rig_draw(&r);
        r.gpu->reads_late = true;
        recorder_pick(r.gpu, 2, &answer);
        CHECK_OK(myr_pool_handle_at(r.pool, fate == MOVED ? 0 : 2, &first));
        if (fate <= REMOVED) CHECK_OK(myr_pool_remove(r.pool, first));
        if (fate == CLEARED) myr_pool_clear(r.pool);
        free(add_line(r.pool, 3, NULL));
        rig_draw(&r);
        if (fate == DESTROYED) {
            myr_mesh_destroy(r.mesh);
            myr_pool_destroy(r.pool);
            r = (rig){.material = r.material, .gpu = r.gpu};
        }
        recorder_finish_read(r.gpu, true);
        CHECK(answer.calls == 1 && answer.status == MYR_OK);
        CHECK_EQUAL(answer.handle, fate == MOVED ? handle : 0);
        rig_destroy(&r);
    }
}

TEST(a_pick_passes_over_draws_whose_material_is_gone) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    pick_answer answer;
    add_at(r.pool, 0, 0, 0);
    rig_use_material(&r, (myr_material_desc){.glsl.vertex = ""});
    rig_draw(&r);
    rig_use_material(&r, (myr_material_desc){0});
    recorder_pick(r.gpu, 0, &answer);
    CHECK(answer.status == MYR_OK && !answer.handle);
    rig_destroy(&r);
}

TEST(edits_go_on_while_the_gpu_is_lost_and_all_is_drawn_on_the_next) {
    rig r = create_drawn();
    recorder *lost = r.gpu, *fresh = recorder_create(MYR_LANGUAGE_GLSL, 4);
    callback_result answer;
    myr_renderer_lose(lost->renderer);
    add_at(r.pool, 10, 0, 0);
    CHECK_EQUAL(rig_render(&r), MYR_ERROR_GPU_LOST);
    CHECK_EQUAL(myr_renderer_resize(lost->renderer, 4, 3), MYR_ERROR_GPU_LOST);
    CHECK_EQUAL(read_pixels(&r, &answer), MYR_ERROR_GPU_LOST);

    myr_renderer_restore(lost->renderer, fresh->renderer);
    fresh->renderer = lost->renderer;
    lost->renderer = NULL;
    r.gpu = fresh;
    CHECK_REFUSED(rig_render(&r), MYR_ERROR_OUT_OF_RANGE, "width");
    CHECK_OK(myr_renderer_resize(fresh->renderer, 4, 3));
    rig_draw(&r);
    CHECK_EQUAL(fresh->instance_count, 11);
    for (uint32_t i = 0; i < 11; i++) CHECK_EQUAL(fresh->instances[i].values[12], i);
    rig_destroy(&r);
    recorder_destroy(lost);
}

static myr_status run_out_once(myr_gpu *gpu) {
    gpu->check_memory = NULL;
    return MYR_ERROR_GPU_MEMORY;
}

TEST(a_gpu_that_runs_out_after_the_fact_is_emptied_and_filled_again) {
    rig r = create_drawn();
    myr_renderer *renderer = r.gpu->renderer;
    callback_result answer = {0};
    myr_renderer_on_error(renderer, on_error, &answer);
    r.gpu->gpu.check_memory = run_out_once;
    CHECK_EQUAL(rig_render(&r), MYR_ERROR_GPU_MEMORY);
    CHECK_EQUAL(r.gpu->objects, 1);
    rig_draw(&r);

    myr_resource *target = myr_retain(renderer->target);
    myr_resource_refused(target);
    myr_release(target);
    CHECK(answer.calls == 1 && answer.status == MYR_ERROR_GPU_MEMORY && !r.gpu->objects);
    CHECK_OK(myr_renderer_resize(renderer, 4, 3));
    rig_draw(&r);
    CHECK_EQUAL(r.gpu->written[MYR_RESOURCE_MATRICES], 10 * 64);
    rig_destroy(&r);
}

TEST(a_resize_that_finds_no_memory_keeps_the_last_frame) {
    rig r = create_drawn();
    alloc_faults trial = {.enabled = true};
    callback_result answer;
    size_t objects = r.gpu->objects;
    FAIL_EACH_ALLOCATION(trial, myr_renderer_resize(r.gpu->renderer, 3, 2),
                         CHECK(r.gpu->renderer->target->width == 4 && read_pixels(&r, &answer) == MYR_OK))
    CHECK(trial.status == MYR_OK && trial.successes > 0);
    CHECK(r.gpu->renderer->target->width == 3 && r.gpu->objects <= objects);
    rig_destroy(&r);
}

TEST(a_renderer_that_finds_no_memory_shuts_its_gpu_down) {
    recorder *r = recorder_create(MYR_LANGUAGE_GLSL, 4);
    myr_renderer_destroy(r->renderer);
    r->renderer = NULL;
    fail_allocation_after(0);
    CHECK_EQUAL(myr_renderer_create(&r->gpu, "", &r->renderer), MYR_ERROR_OUT_OF_MEMORY);
    CHECK_EQUAL(r->shutdowns, 2);
    recorder_destroy(r);
}

static myr_culled culled;

static myr_culled cull(myr_indirect_source *source, const myr_camera *camera) {
    (void)source, (void)camera;
    return culled;
}

static void release_source(myr_cache *cache) {
    (void)cache;
    myr_instance_buffers_release(culled.buffers);
    myr_resource_destroy(&culled.lists);
    culled = (myr_culled){0};
}

TEST(instances_that_the_gpu_keeps_take_one_indirect_draw_for_each_winding) {
    rig r = create_drawn();
    myr_indirect_source *source =
        myr_cache_create(sizeof *source, &r.mesh->caches, &r.gpu->renderer->indirect_sources, release_source);
    source->cull = cull;
    rig_draw(&r);
    CHECK_EQUAL(r.gpu->draw_count, 0);
    CHECK_OK(myr_instance_buffers_create(&r.gpu->gpu, &r.pool->layout, 7, &culled.buffers));
    CHECK_OK(myr_buffer_create(&r.gpu->gpu, MYR_RESOURCE_WORDS, 64, &culled.lists));
    culled.arguments = culled.lists;
    rig_draw(&r);
    const recorded_draw *draws = r.gpu->draws;
    CHECK_EQUAL(r.gpu->draw_count, 2);
    CHECK(draws[0].state.side == MYR_SIDE_FRONT && draws[0].uniforms.first == 0);
    CHECK(draws[1].state.side == MYR_SIDE_BACK && draws[1].uniforms.first == 7);
    rig_destroy(&r);
}
