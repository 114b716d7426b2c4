/* A renderer that draws into its host's target. The recorder checks that each frame and pick restores the state. */
#include "support/rig.h"

#include <stdlib.h>

enum { COUNT = 10 };

typedef struct pixels {
    uint32_t calls, width, height;
    myr_status status;
} pixels;

static void on_pixels(void *user, myr_status status, const uint8_t *rgba, uint32_t width, uint32_t height) {
    pixels *answer = user;
    *answer = (pixels){answer->calls + 1, width, height, status};
    for (size_t i = 0; status == MYR_OK && i < (size_t)width * height; i++)
        CHECK(same_bytes(rgba + i * 4, (uint8_t[]){(uint8_t)(i % width), (uint8_t)(i / width), 200, 255}, 4));
}

static myr_status read_pixels(rig *r, pixels *answer) {
    *answer = (pixels){0};
    myr_renderer_read_pixels(r->gpu->renderer, on_pixels, answer);
    CHECK(answer->calls == 1 && !r->gpu->state_is_changed);
    return answer->status;
}

static myr_status pick(rig *r, pick_answer *answer) {
    recorder_pick(r->gpu, 3, answer);
    return answer->status;
}

static rig create_guest(myr_language language) {
    rig r = rig_create(create_pool(0, 0), language);
    recorder_destroy(r.gpu);
    r.gpu = recorder_create_guest(language, 1 << 16);
    free(add_line(r.pool, COUNT, NULL));
    return r;
}

static void check_clear(const rig *r, float red, float alpha) {
    for (int i = 0; i < 4; i++) CHECK_NEAR(r->gpu->clear[i], ((float[]){red, 0, 0, alpha})[i], 1e-6);
}

/* Its red is a half in sRGB. */
static void set_clear_color(rig *r) {
    CHECK_OK(myr_renderer_set_clear_color(r->gpu->renderer, (float[]){0.2140411F, 0, 0, 0.5F}));
}

TEST(a_guest_draws_over_its_hosts_target_and_has_none_of_its_own) {
    rig r = create_guest(MYR_LANGUAGE_GLSL);
    CHECK_EQUAL(r.gpu->objects, 0);
    for (uint32_t frame = 1; frame <= 2; frame++) {
        rig_draw(&r);
        recorded_pass pass = r.gpu->pass;
        CHECK(pass.into_host && pass.loads && pass.stores && !pass.reversed);
        CHECK(r.gpu->passes == frame && r.gpu->instance_count == COUNT && !r.gpu->renderer->target);
    }
    rig_destroy(&r);
}

TEST(a_guest_with_nothing_to_draw_makes_a_pass_only_to_clear) {
    rig r = create_guest(MYR_LANGUAGE_WGSL);
    CHECK_OK(recorder_render(r.gpu, NULL, 0, &r.camera));
    CHECK_EQUAL(r.gpu->passes, 0);
    myr_renderer_set_auto_clear(r.gpu->renderer, true);
    CHECK_OK(recorder_render(r.gpu, NULL, 0, &r.camera));
    CHECK(r.gpu->passes == 1 && !r.gpu->pass.loads && r.gpu->pass.stores);
    check_clear(&r, 0, 1);
    rig_destroy(&r);
}

TEST(a_linear_target_gets_linear_colour_and_is_read_as_srgb) {
    rig r = create_guest(MYR_LANGUAGE_GLSL);
    pixels answer;
    set_clear_color(&r);
    myr_renderer_set_auto_clear(r.gpu->renderer, true);
    for (uint32_t frame = 0; frame < 3; frame++) {
        bool linear = r.gpu->host.linear = frame % 2;
        rig_draw(&r);
        CHECK_EQUAL(r.gpu->draws[0].uniforms.linear, linear);
        check_clear(&r, linear ? 0.2140411F / 2 : 0.25F, 0.5F);
        CHECK_OK(read_pixels(&r, &answer));
        CHECK_EQUAL(r.gpu->draws[0].uniforms.linear, false);
        check_clear(&r, 0.25F, 0.5F);
    }
    rig_destroy(&r);
}

static double clip_depth(const rig *r, double distance) {
    const float *p = r->gpu->draws[0].uniforms.projection;
    return (p[14] - p[10] * distance) / (p[15] - p[11] * distance);
}

TEST(depth_falls_only_for_a_guest_with_a_reversed_camera_and_spans_the_clip_space) {
    for (uint32_t i = 0; i < 8 * 3; i++) {
        bool is_guest = i & 1, wgsl = i & 2, clip_control = is_guest && (i & 4);
        myr_depth_range range = (myr_depth_range)(i / 8);
        myr_language language = wgsl ? MYR_LANGUAGE_WGSL : MYR_LANGUAGE_GLSL;
        rig r = is_guest ? create_guest(language) : rig_create(create_pool(0, 0), language);
        pick_answer picked;
        add_at(r.pool, 0, 0, 0);
        r.camera = camera_at(0, 0, 20);
        CHECK_OK(myr_camera_perspective(&r.camera, 90, 1, 2, 50));
        change_depth_range(&r.camera, range);
        r.gpu->host.clips_at_zero = clip_control;
        bool reversed = is_guest && range == MYR_DEPTH_ONE_TO_ZERO;
        double least = wgsl || clip_control ? 0 : -1;
        rig_draw(&r);
        for (int replayed = 0; replayed < 2; replayed++) {
            if (replayed) CHECK_OK(pick(&r, &picked));
            CHECK_EQUAL(r.gpu->pass.reversed, reversed);
            CHECK_NEAR(clip_depth(&r, 2), reversed ? 1 : least, 1e-6);
            CHECK_NEAR(clip_depth(&r, 50), reversed ? least : 1, 1e-6);
        }
        rig_destroy(&r);
    }
}

TEST(a_guest_reads_its_last_frame_drawn_again_at_that_size_over_nothing) {
    rig r = create_guest(MYR_LANGUAGE_WGSL);
    pixels answer;
    CHECK(read_pixels(&r, &answer) != MYR_OK);
    set_clear_color(&r);
    uint32_t objects = 0;
    for (uint32_t width = 5; width < 8; width++) {
        r.gpu->host = (myr_host_target){.x = 7, .y = 9, .width = width, .height = 2};
        rig_draw(&r);
        r.gpu->host = (myr_host_target){0};
        CHECK_OK(read_pixels(&r, &answer));
        recorded_pass pass = r.gpu->pass;
        CHECK(answer.width == width && answer.height == 2 && r.gpu->instance_count == COUNT);
        CHECK(!pass.into_host && pass.kind == MYR_RESOURCE_COPY && !pass.loads);
        check_clear(&r, 0, 0);
        CHECK(!objects || r.gpu->objects == objects);
        objects = r.gpu->objects;
    }
    rig_draw(&r);
    CHECK_EQUAL(read_pixels(&r, &answer), MYR_ERROR_DEGENERATE);
    myr_renderer_lose(r.gpu->renderer);
    CHECK_EQUAL(read_pixels(&r, &answer), MYR_ERROR_GPU_LOST);
    rig_destroy(&r);
}

TEST(a_guest_picks_within_the_size_of_its_last_frame) {
    rig r = create_guest(MYR_LANGUAGE_GLSL);
    pick_answer picked;
    r.gpu->host = (myr_host_target){.x = 50, .y = 50, .width = 8, .height = 5, .linear = true};
    rig_draw(&r);
    CHECK_OK(pick(&r, &picked));
    CHECK_EQUAL(x_of(r.pool, picked.handle), 3);
    /* The middle of pixel (1, 2) comes to the middle of the target. */
    const myr_uniforms *uniforms = &r.gpu->draws[0].uniforms;
    CHECK_NEAR((1.5 / 8 * 2 - 1) * uniforms->pick_scale[0] + uniforms->pick_offset[0], 0, 1e-6);
    CHECK_NEAR((1 - 2.5 / 5 * 2) * uniforms->pick_scale[1] + uniforms->pick_offset[1], 0, 1e-6);
    r.gpu->host.height = 2;
    rig_draw(&r);
    CHECK(pick(&r, &picked) == MYR_OK && !picked.handle && r.gpu->pass.into_host);
    rig_destroy(&r);
}

TEST(a_guest_restores_the_state_when_any_allocation_fails) {
    rig r = create_guest(MYR_LANGUAGE_GLSL);
    alloc_faults trial = {.enabled = true};
    pick_answer picked;
    pixels answer;
    FAIL_EACH_ALLOCATION(trial, rig_render(&r), CHECK(!r.gpu->passes))
    CHECK(trial.status == MYR_OK && trial.tries > 5);
    /* A GPU that has run out is emptied, and the frame goes with the rest. */
    for (int32_t successes = 0, failures = 2; failures; successes++) {
        failures = 0;
        for (int picks = 0; picks < 2; picks++) {
            myr_renderer_drop_resources(r.gpu->renderer);
            rig_draw(&r);
            fail_allocation_after(successes);
            myr_status status = picks ? pick(&r, &picked) : read_pixels(&r, &answer);
            CHECK(allocation_failure_is_waiting() ? status == MYR_OK : ran_out(status));
            fail_allocation_after(-1);
            failures += status != MYR_OK;
        }
    }
    CHECK(x_of(r.pool, picked.handle) == 3 && answer.width == 4);
    rig_destroy(&r);
}

TEST(a_guest_restores_the_state_when_a_frame_fails_after_uploading) {
    rig r = create_guest(MYR_LANGUAGE_GLSL);
    pixels answer;
    rig_draw(&r);
    r.gpu->compiles_late = true;
    rig_use_material(&r, (myr_material_desc){.glsl.vertex = "BROKEN"});
    add_at(r.pool, 0, 0, 0);
    CHECK_EQUAL(rig_render(&r), MYR_ERROR_SHADER);
    CHECK(r.gpu->writes > 0 && r.gpu->passes == 1);
    CHECK(read_pixels(&r, &answer) != MYR_OK);
    rig_destroy(&r);
}
