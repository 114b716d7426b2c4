/* The recorder's compiler. */
#include "recorder.h"
#include "render/compile.h"

static void report_errors(myr_resource *program, bool late) {
    const char *source = program->object, *fault = strstr(source, "BROKEN");
    uint32_t line = 1;
    for (const char *at = source; fault && at < fault; at++) line += *at == '\n';
    if (fault) myr_program_fail(program, line, "unknown word\nand more that nobody needs", late);
}

void recorder_start_program(recorder *r, myr_resource *program) {
    if (!r->compiles_late) report_errors(program, false);
    r->programs_compiled++;
    r->last_program = program;
}

myr_status recorder_finish_program(myr_resource *program) {
    recorder *r = (recorder *)program->gpu;
    if (!r->programs_finished++) r->compiled_at_first_finish = r->programs_compiled;
    if (r->finish_status == MYR_OK) report_errors(program, false);
    return r->finish_status;
}

void recorder_compile_pass(const myr_pass *pass, myr_done_callback callback, void *user) {
    recorder *r = (recorder *)pass->gpu;
    CHECK(!r->compiled.callback && !pass->target && pass->draw_count <= MOST_COMPILED);
    r->compiled = (recorded_compile){.pass = *pass, .callback = callback, .user = user};
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        const myr_resource *program = pass->draws[i].inputs[MYR_INPUT_PROGRAM];
        CHECK(program->gpu == &r->gpu && program->kind == MYR_RESOURCE_PROGRAM);
        r->compiled.draws[i] = (recorded_draw){.state = pass->draws[i].state, .program = program->serial};
    }
    r->compiles++;
    if (!r->compiles_late) recorder_finish_compile(r, MYR_OK);
}

void recorder_finish_compile(recorder *r, myr_status status) {
    myr_done_callback callback = r->compiled.callback;
    if (!callback) return;
    r->compiled.callback = NULL;
    for (uint32_t i = 0; status == MYR_OK && i < r->compiled.pass.draw_count; i++) {
        myr_resource *program = r->compiled.pass.draws[i].inputs[MYR_INPUT_PROGRAM];
        if (program->gpu) report_errors(program, true);
    }
    callback(r->compiled.user, status);
}

static void on_compiled(void *user, myr_status status, const char *message) {
    compile_answer *answer = user;
    *answer = (compile_answer){.calls = answer->calls + 1, .status = status};
    CHECK((message != NULL) == (status == MYR_ERROR_SHADER));
    if (message) memcpy(answer->message, message, strlen(message) + 1);
}

myr_status recorder_compile(recorder *r, const myr_render_item *items, uint32_t count, const myr_camera *camera,
                            compile_answer *answer) {
    *answer = (compile_answer){0};
    if (r->gpu.is_guest) {
        myr_renderer_compile_for(r->renderer, items, count, camera, &r->host, on_compiled, answer);
    } else {
        myr_renderer_compile(r->renderer, items, count, camera, on_compiled, answer);
    }
    CHECK_EQUAL(answer->calls, !r->compiled.callback);
    CHECK(!r->gpu.is_guest || !r->state_is_changed);
    return answer->status;
}

static bool was_compiled(const recorder *r, const recorded_draw *draw) {
    for (uint32_t i = 0; i < r->compiled.pass.draw_count; i++) {
        const recorded_draw *compiled = &r->compiled.draws[i];
        myr_draw_state a = compiled->state, b = draw->state;
        if (compiled->program == draw->program && a.side == b.side && a.blending == b.blending &&
            a.blended == b.blended && a.depth_write == b.depth_write)
            return true;
    }
    return false;
}

void recorder_check_was_compiled(const recorder *r) {
    CHECK_EQUAL(r->pass.reversed, r->compiled.pass.reversed);
    for (uint32_t i = 0; i < r->draw_count; i++) CHECK(was_compiled(r, &r->draws[i]));
}
