/* A renderer that owns its canvas, unlike a guest, drawing over its last frame. */
#include "support/rig.h"

#include <stdlib.h>

static rig create_line(void) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_WGSL);
    free(add_line(r.pool, 10, NULL));
    return r;
}

/* Returns how many passes the frame took. */
static uint32_t draw(rig *r, bool clears) {
    uint32_t passes = r->gpu->passes;
    myr_renderer_set_auto_clear(r->gpu->renderer, clears);
    rig_draw(r);
    return r->gpu->passes - passes;
}

TEST(an_owner_keeps_no_depth_until_it_first_draws_over_a_frame_which_is_then_drawn_again) {
    rig r = create_line();
    const recorded_pass *pass = &r.gpu->pass, *before = &r.gpu->pass_before;
    for (int frame = 0; frame < 2; frame++) CHECK(draw(&r, true) == 1 && !pass->loads && !pass->stores);
    myr_pool_clear(r.pool);
    CHECK_EQUAL(draw(&r, false), 2);
    CHECK(before->kind == MYR_RESOURCE_FRAME && !before->loads && before->stores && before->draw_count == 1);
    CHECK(pass->loads && pass->stores && pass->draw_count == 0);
    for (int frame = 0; frame < 6; frame++) {
        bool clears = frame % 3 == 1;
        CHECK(draw(&r, clears) == 1 && pass->loads == !clears && pass->stores);
    }
    rig_destroy(&r);
}

TEST(an_owner_without_auto_clear_still_clears_a_new_target) {
    rig r = create_line();
    for (uint32_t width = 4; width < 7; width++) {
        CHECK_OK(myr_renderer_resize(r.gpu->renderer, width, 3));
        CHECK(draw(&r, false) == 1 && !r.gpu->pass.loads && r.gpu->pass.stores && r.gpu->clear[3] == 1);
        CHECK_OK(myr_renderer_resize(r.gpu->renderer, width, 3));
        CHECK(draw(&r, false) == 1 && r.gpu->pass.loads);
    }
    rig_destroy(&r);
}

TEST(the_frame_that_is_drawn_again_has_its_own_clear_colour_camera_and_instances) {
    rig r = create_line();
    CHECK_OK(myr_renderer_set_clear_color(r.gpu->renderer, (float[]){1, 0, 0, 1}));
    draw(&r, true);
    CHECK_OK(myr_renderer_set_clear_color(r.gpu->renderer, (float[]){0, 1, 0, 1}));
    r.camera = camera_at(0, 0, 50);
    add_at(r.pool, 0, 0, 0);
    /* The new frame fails, which leaves the old one as the recorder's last pass. */
    rig broken = r;
    CHECK_OK(myr_material_create(&(myr_material_desc){.wgsl.vertex = "BROKEN"}, &broken.material));
    myr_renderer_set_auto_clear(r.gpu->renderer, false);
    CHECK_EQUAL(rig_render(&broken), MYR_ERROR_SHADER);
    CHECK(r.gpu->passes == 2 && r.gpu->instance_count == 10);
    CHECK_NEAR(r.gpu->clear[0], 1, 1e-6);
    CHECK_EQUAL(r.gpu->draws[0].uniforms.model_view[14], -10000);
    CHECK(draw(&r, false) == 1 && r.gpu->pass.loads);
    myr_material_destroy(broken.material);
    rig_destroy(&r);
}

TEST(the_last_frame_is_drawn_again_once_whichever_allocation_fails) {
    rig r = create_line();
    alloc_faults trial = {.enabled = true};
    draw(&r, true);
    myr_renderer_set_auto_clear(r.gpu->renderer, false);
    FAIL_EACH_ALLOCATION(trial, rig_render(&r), CHECK_AT_MOST(r.gpu->passes, 2))
    CHECK(trial.status == MYR_OK && trial.tries > 3);
    CHECK(r.gpu->passes == 3 && r.gpu->pass_before.draw_count == 1 && r.gpu->pass.loads);
    rig_destroy(&r);
}
