/* What the recorder would draw, against the model. Instances are told apart by their values alone. */
#include "stage.h"

#include "base/doubles.h"
#include "spatial/geometry.h"

#include <stdlib.h>

static int by_values(const void *a, const void *b) {
    return memcmp(*(const char *const *)a, *(const char *const *)b, MODEL_FLOATS * sizeof(float));
}

static void check_instances(stage *s, const recorder *r, const viewer *eye) {
    const float **drawn = allocate(r->instance_count, sizeof *drawn), **shown = allocate(s->model->live, sizeof *shown);
    uint32_t shown_count = 0, next = 0;
    for (uint32_t i = 0; i < r->instance_count; i++) drawn[i] = r->instances[i].values;
    EACH_LIVE_ROW(row, s->model) {
        if (model_is_shown(row) && !is_zero_scale(row->values)) shown[shown_count++] = row->values;
    }
    qsort(drawn, r->instance_count, sizeof *drawn, by_values);
    qsort(shown, shown_count, sizeof *shown, by_values);
    for (uint32_t i = 0; i < shown_count; i++) {
        bool is_drawn = next < r->instance_count && by_values(&drawn[next], &shown[i]) == 0;
        CHECK(stage_judge_drawing(s, eye, shown[i]) != (is_drawn ? MUST_MISS : MUST_TOUCH));
        next += is_drawn;
    }
    CHECK_EQUAL(next, r->instance_count);
    free(drawn);
    free(shown);
}

static void check_level(const stage *s, const viewer *eye, const float matrix[16], uint32_t index_count) {
    uint32_t level = 0;
    while (level < s->level_count && s->levels[level].geometry->triangle_count * 3 != index_count) level++;
    CHECK(level < s->level_count);
    double distance = stage_distance(s, eye, matrix);
    CHECK_AT_MOST(s->levels[level].distance * (1 - s->levels[level].hysteresis), distance + 1e-4);
    if (level + 1 < s->level_count) CHECK_AT_MOST(distance, s->levels[level + 1].distance + 1e-4);
}

static void check_faces(const stage *s, const float matrix[16], const recorded_draw *draw) {
    double wide[16];
    myr_widen(matrix, 16, wide);
    double determinant = myr_determinant(wide), volume = pow(myr_stretch(wide), 3);
    if (fabs(determinant) < volume * 1e-4 || volume < 1e-30 || volume > 1e30) return;
    bool mirrored = (determinant < 0) != (myr_determinant(s->world) < 0);
    myr_side winding = s->style.side == MYR_SIDE_DOUBLE ? MYR_SIDE_DOUBLE : (myr_side)(s->style.side != mirrored);
    CHECK(draw->uniforms.side == MYR_SIDE_DOUBLE
              ? draw->state.side == winding
              : draw->state.side == MYR_SIDE_DOUBLE && draw->uniforms.side == s->style.side);
}

/* Blended instances go far to near across all draws of a level; opaque ones near to far within each draw. */
static void check_order(const stage *s, const recorder *r, const viewer *eye) {
    double last_depth = 0, last_slack = 0;
    for (uint32_t i = 0; i < r->instance_count; i++) {
        const drawn_instance *instance = &r->instances[i];
        myr_sphere sphere;
        double slack = stage_sphere(s, instance->values, s->world, &sphere);
        myr_transform(eye->camera.view, sphere.center, 1, sphere.center);
        double depth = s->style.transparent ? sphere.center[2] : -sphere.center[2];
        bool same_level = i && r->draws[instance->draw].index_count == r->draws[instance[-1].draw].index_count;
        bool ordered = s->style.transparent ? same_level : i && instance->draw == instance[-1].draw;
        if (ordered) CHECK_AT_MOST(last_depth, depth + slack + last_slack + fabs(depth) * 1e-6);
        last_depth = depth;
        last_slack = slack;
    }
}

void check_drawn(stage *s, const recorder *r, const viewer *eye) {
    check_instances(s, r, eye);
    for (const drawn_instance *instance = r->instances; instance < r->instances + r->instance_count; instance++)
        check_level(s, eye, instance->values, r->draws[instance->draw].index_count);
    if (s->flags & MYR_SORT_INSTANCES) check_order(s, r, eye);
}

static myr_status pick(recorder *r, uint32_t instance, pick_answer *answer) {
    recorder_pick(r, instance, answer);
    return answer->status;
}

/* Edits may come between the frame and the pick, and then the instance may have gone or changed. */
static void check_pick(stage *s, recorder *r, const viewer *eye) {
    model *m = s->model;
    uint32_t instance = choose(r->instance_count + 1);
    pick_answer answer = {0};
    /* A GPU that runs out is emptied, and the frame goes with the rest. */
    FAIL_EACH_ALLOCATION(m->trial, pick(r, instance, &answer),
                         CHECK_OK(recorder_render(r, &(myr_render_item){s->mesh, s->material}, 1, &eye->camera)))
    if (ran_out(answer.status)) return;
    CHECK_OK(answer.status);
    CHECK((answer.handle != 0) == (instance < r->instance_count));
    if (!answer.handle) return;
    myr_handle handle = answer.handle;
    model_learn(m, handle);
    CHECK(same_bytes(model_find(m, handle)->values, r->instances[instance].values, MODEL_FLOATS * sizeof(float)));
    if (!one_in(2)) return;

    bool enabled = m->trial.enabled;
    m->trial.enabled = false;
    r->reads_late = true;
    recorder_pick(r, instance, &answer);
    model_edit_few(m);
    recorder_finish_read(r, true);
    r->reads_late = false;
    m->trial.enabled = enabled;
    CHECK(answer.calls == 1 && answer.status == MYR_OK && (!answer.handle || answer.handle == handle));
}

void check_frame(stage *s) {
    recorder *r = s->recorders[choose(2)];
    const viewer *eye = &s->viewers[choose(one_in(2) ? STAGE_VIEWERS : 1)];
    const myr_render_item item = {s->mesh, s->material};
    if (!ATTEMPT(s->model, recorder_render(r, &item, 1, &eye->camera))) return;
    check_drawn(s, r, eye);
    for (const drawn_instance *instance = r->instances; instance < r->instances + r->instance_count; instance++)
        check_faces(s, instance->values, &r->draws[instance->draw]);
    if (one_in(4)) {
        uint32_t created = r->gpu.serials;
        CHECK_OK(recorder_render(r, &item, 1, &eye->camera));
        CHECK_EQUAL(r->gpu.serials, created);
        CHECK_EQUAL(recorder_uploaded(r) + r->written[MYR_RESOURCE_UNIFORMS] + r->copied, 0);
    }
    if (one_in(3)) check_pick(s, r, eye);
}
