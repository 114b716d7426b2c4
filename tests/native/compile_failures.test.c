/* Compiling that fails or ends late, ahead of a frame or in one. */
#include "support/rig.h"

static const myr_material_desc BROKEN = {.glsl.fragment = "color.r = 1.0;\nBROKEN", .wgsl.vertex = "BROKEN"};
static const char *const MESSAGES[] = {[MYR_LANGUAGE_GLSL] = "shader.glsl.fragment, line 2: unknown word",
                                       [MYR_LANGUAGE_WGSL] = "shader.wgsl.vertex, line 1: unknown word"};

static void count_error(void *user, myr_status status, const char *message) {
    CHECK(status == MYR_ERROR_SHADER && message);
    ++*(uint32_t *)user;
}

static rig create_late(myr_language language, myr_material_desc material) {
    rig r = rig_create(create_pool(0, 0), language);
    add_at(r.pool, 0, 0, 0);
    rig_use_material(&r, material);
    r.gpu->compiles_late = true;
    return r;
}

static myr_status compile(rig *r, compile_answer *answer) {
    return recorder_compile(r->gpu, &(myr_render_item){r->mesh, r->material}, 1, &r->camera, answer);
}

TEST(compiling_a_faulty_snippet_answers_with_its_line_and_tells_nobody_else) {
    for (uint32_t i = 0; i < 4; i++) {
        rig r = create_late(i % 2, BROKEN);
        compile_answer answer;
        uint32_t errors = 0;
        r.gpu->compiles_late = i / 2;
        myr_renderer_on_error(r.gpu->renderer, count_error, &errors);
        for (int attempt = 0; attempt < 2; attempt++) {
            compile(&r, &answer);
            recorder_finish_compile(r.gpu, MYR_OK);
            CHECK(answer.calls == 1 && answer.status == MYR_ERROR_SHADER);
            CHECK_TEXT(answer.message, MESSAGES[i % 2]);
        }
        CHECK_EQUAL(rig_render(&r), MYR_ERROR_SHADER);
        CHECK(!errors && r.gpu->programs_compiled == 1);
        rig_destroy(&r);
    }
}

TEST(a_late_error_in_a_program_that_a_frame_has_drawn_is_also_told_to_the_listener) {
    rig r = create_late(MYR_LANGUAGE_WGSL, BROKEN);
    compile_answer answer;
    uint32_t errors = 0;
    myr_renderer_on_error(r.gpu->renderer, count_error, &errors);
    compile(&r, &answer);
    rig_draw(&r);
    recorder_finish_compile(r.gpu, MYR_OK);
    CHECK(answer.status == MYR_ERROR_SHADER && errors == 1);
    rig_destroy(&r);
}

TEST(compiling_that_cannot_start_is_answered_at_once) {
    rig r = create_late(MYR_LANGUAGE_GLSL, (myr_material_desc){.wgsl.vertex = ""});
    compile_answer answer;
    CHECK_EQUAL(compile(&r, &answer), MYR_ERROR_SHADER);
    CHECK_TEXT(answer.message, "shader.glsl is missing, and WebGL2 needs it");
    CHECK_REFUSED(recorder_compile(r.gpu, NULL, 0, &(myr_camera){.view = {NAN}}, &answer), MYR_ERROR_NOT_FINITE,
                  "camera");
    myr_renderer_lose(r.gpu->renderer);
    CHECK_EQUAL(compile(&r, &answer), MYR_ERROR_GPU_LOST);
    CHECK_EQUAL(r.gpu->compiles, 0);
    rig_destroy(&r);
}

TEST(compiling_ends_once_whatever_has_gone_meanwhile) {
    enum { NOTHING, MATERIAL, MESH, RESOURCES, GPU, GPU_REPLACED, RENDERER, FATES };
    for (uint32_t test = 0; test < FATES * 2; test++) {
        uint32_t fate = test / 2;
        myr_status outcome = test % 2 ? MYR_ERROR_GPU_MEMORY : MYR_OK;
        rig r = create_late(MYR_LANGUAGE_GLSL, (myr_material_desc){.glsl.vertex = ""});
        recorder *fresh = recorder_create(MYR_LANGUAGE_GLSL, 4);
        compile_answer answer;
        compile(&r, &answer);
        if (fate == MATERIAL) rig_use_material(&r, (myr_material_desc){0});
        if (fate == MESH) myr_mesh_destroy(r.mesh), r.mesh = NULL;
        if (fate == RESOURCES) myr_renderer_drop_resources(r.gpu->renderer);
        if (fate == GPU) myr_renderer_lose(r.gpu->renderer);
        if (fate == GPU_REPLACED) myr_renderer_restore(r.gpu->renderer, fresh->renderer), fresh->renderer = NULL;
        if (fate == RENDERER) myr_renderer_destroy(r.gpu->renderer), r.gpu->renderer = NULL;
        CHECK_EQUAL(answer.calls, 0);
        recorder_finish_compile(r.gpu, outcome);
        CHECK_EQUAL(answer.calls, 1);
        CHECK_EQUAL(answer.status, fate >= GPU ? MYR_ERROR_GPU_LOST : outcome);
        rig_destroy(&r);
        recorder_destroy(fresh);
    }
}

TEST(compiling_that_finds_no_memory_is_answered_and_can_be_tried_again) {
    rig r = rig_create(create_pool(0, 0), MYR_LANGUAGE_GLSL);
    alloc_faults trial = {.enabled = true};
    compile_answer answer;
    myr_handle handle;
    CHECK_OK(myr_pool_add(r.pool, (float[16]){-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, NULL, &handle));
    rig_use_material(&r, (myr_material_desc){.glsl.vertex = "position.x += 1.0;"});
    FAIL_EACH_ALLOCATION(trial, compile(&r, &answer), CHECK(answer.calls == 1 && !r.gpu->compiles))
    CHECK(trial.status == MYR_OK && trial.tries > 5);
    rig_draw(&r);
    recorder_check_was_compiled(r.gpu);
    CHECK_EQUAL(r.gpu->programs_compiled, 2);
    rig_destroy(&r);
}

TEST(a_frame_starts_all_its_programs_before_it_waits_for_one_and_waits_once_for_each) {
    rig r = create_late(MYR_LANGUAGE_GLSL, (myr_material_desc){0});
    rig other = create_late(MYR_LANGUAGE_GLSL, (myr_material_desc){.glsl.vertex = ""});
    const myr_render_item items[] = {{r.mesh, r.material}, {other.mesh, other.material}};
    for (int frame = 0; frame < 2; frame++) CHECK_OK(recorder_render(r.gpu, items, 2, &r.camera));
    CHECK(r.gpu->compiled_at_first_finish == 2 && r.gpu->programs_finished == 2);
    rig_destroy(&other);
    rig_destroy(&r);
}

TEST(a_program_that_fails_when_it_is_waited_for_spoils_the_frame) {
    rig r = create_late(MYR_LANGUAGE_GLSL, BROKEN);
    pick_answer picked;
    for (int frame = 0; frame < 2; frame++) CHECK_EQUAL(rig_render(&r), MYR_ERROR_SHADER);
    CHECK_TEXT(myr_renderer_shader_error(r.gpu->renderer), MESSAGES[MYR_LANGUAGE_GLSL]);
    recorder_pick(r.gpu, 0, &picked);
    CHECK(!picked.handle && !r.gpu->passes && !myr_renderer_info(r.gpu->renderer).instances_drawn);

    rig_use_material(&r, (myr_material_desc){0});
    const myr_status failures[] = {MYR_ERROR_OUT_OF_MEMORY, MYR_ERROR_GPU_MEMORY};
    for (uint32_t i = 0; i < COUNT_OF(failures); i++) {
        r.gpu->finish_status = failures[i];
        CHECK_EQUAL(rig_render(&r), failures[i]);
    }
    r.gpu->finish_status = MYR_OK;
    rig_draw(&r);
    CHECK(r.gpu->passes == 1 && r.gpu->instance_count == 1);
    rig_destroy(&r);
}
