/* Part lists and multi-draws, against what the plain arrays say a camera sees. */
#include "base/doubles.h"
#include "spatial/multi_draw.h"
#include "support/batched_scene.h"
#include "support/choices.h"
#include "support/pools.h"

#include <stdlib.h>

/* One pass of one camera, which is kept from frame to frame. */
typedef struct pass {
    myr_camera cameras[2];
    uint8_t blended[SCENE_MATERIALS];
    uint32_t mirror_offsets[SCENE_MATERIALS];
    myr_part_request request;
    myr_part_list list;
    myr_multi_draw *draws;
} pass;

static uint32_t entries_seen, sorted_seen, mirrored_seen;

static void move_cameras(pass *p, uint32_t id) {
    for (uint32_t i = 0; i < 2; i++) {
        p->cameras[i] = camera_at(uniform(-100, 100), uniform(-100, 100), one_in(8) ? -900 : uniform(-50, 150));
        p->cameras[i].id = id;
    }
}

static void edit_pass(const batched_scene *s, pass *p, uint32_t id) {
    switch (choose(12)) {
    case 0: p->blended[choose(SCENE_MATERIALS)] ^= 1; break;
    case 1: p->mirror_offsets[choose(SCENE_MATERIALS)] = 3 * roll(9999); break;
    case 2: p->request.pass = one_in(3) ? MYR_PASS_SHADOW : MYR_PASS_COLOR; break;
    case 3: p->request.material_count = one_in(4) ? choose(SCENE_MATERIALS) : SCENE_MATERIALS; break;
    case 4: p->request.last_model = one_in(4) ? s->last_model - 1 : MYR_LAST_MODEL; break;
    case 5: p->request.view.camera_count = one_in(4) ? 2 : 1; break;
    case 6:
    case 7: move_cameras(p, id); break;
    default: break;
    }
}

/* How far inside the frustum of camera_at a point is. */
static double depth_inside(const myr_camera *camera, const double point[3]) {
    double v[3];
    myr_transform(camera->view, point, 1, v);
    return fmin(-v[2] - 0.1, (-v[2] - fmax(fabs(v[0]), fabs(v[1]))) / sqrt(2));
}

static bool has_corner_in_view(const batched_scene *s, const pass *p, const plain_instance *instance) {
    const plain_model *shape = model_of(s, instance);
    for (const plain_part *part = shape->parts; part < shape->parts + shape->part_count; part++) {
        for (uint32_t i = part->triangles.first; i < part->triangles.end; i++) {
            triangle t = triangle_in_world(s, instance, part, i);
            for (uint32_t k = 0; k < 3 * p->request.view.camera_count; k++) {
                if (depth_inside(&p->cameras[k / 3], t.corners[k % 3]) > 1e-3) return true;
            }
        }
    }
    return false;
}

/* A bit for each part. */
static uint32_t parts_at_level(const pass *p, const plain_model *shape, uint32_t level) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < shape->part_count; i++) {
        const plain_part *part = &shape->parts[i];
        bool drawn = part->passes & p->request.pass && part->material < p->request.material_count;
        bits |= (uint32_t)(drawn && part->level == level && part->triangles.first < part->triangles.end) << i;
    }
    return bits;
}

static void check_instance(const batched_scene *s, const pass *p, const plain_instance *instance, uint32_t drawn) {
    const plain_model *shape = model_of(s, instance);
    myr_sphere around = generous_sphere(s, instance);
    double origin[3], inside = depth_inside(p->cameras, around.center);
    if (p->request.view.camera_count > 1) inside = fmax(inside, depth_inside(p->cameras + 1, around.center));
    myr_transform(p->cameras->view, around.center, 1, origin);
    double distance = myr_length(origin);
    /* A subset is not culled for several cameras. */
    bool culled = s->flags & MYR_CULL_INSTANCES && !(p->request.view.subset && p->request.view.camera_count > 1);
    if (!instance->visible || instance->in_subset != (p->request.view.subset != NULL) ||
        shape->number > p->request.last_model || distance >= fmin(shape->max_distance, s->max_distance) ||
        (culled && inside < -around.radius)) {
        CHECK_EQUAL(drawn, 0);
        return;
    }
    bool fits = false;
    for (uint32_t level = 0; level < shape->level_count; level++) {
        const myr_model_level *own = &shape->levels[level];
        bool reached = distance >= own->distance * (1 - own->hysteresis);
        bool passed = level + 1 < shape->level_count && distance >= own[1].distance;
        fits |= reached && !passed && drawn == parts_at_level(p, shape, level);
    }
    CHECK(fits || (!drawn && s->flags & (MYR_CULL_INSTANCES | MYR_CULL_BLOCKS) && !has_corner_in_view(s, p, instance)));
}

static void center_in_mesh(const plain_instance *instance, const plain_part *part, double center[3]) {
    myr_box box = box_of_soup(part->soup);
    for (int i = 0; i < 3; i++) center[i] = (box.min[i] + box.max[i]) / 2;
    place_in_mesh(instance, part, center, center);
}

static void check_part_matrix(const batched_scene *s, const pass *p, uint32_t entry, const plain_part *part) {
    static const float identity[MYR_AFFINE_FLOATS] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    myr_part_matrices matrices = myr_pool_part_matrices(s->pool, 0);
    const float *rows = identity;
    if (p->list.entry_words == 2) {
        size_t slot = p->list.words.items[2 * entry + 1];
        CHECK(slot < matrices.slot_count);
        rows = matrices.values + slot * MYR_AFFINE_FLOATS;
    }
    for (int i = 0; i < MYR_AFFINE_FLOATS; i++) CHECK_EQUAL(rows[i], (float)part->matrix[i % 4 * 4 + i / 4]);
}

/* Reads one material's draws as a shader would, and notes in `drawn` the parts of each instance. */
static void check_material(const batched_scene *s, const pass *p, uint32_t material, const uint32_t *by_row,
                           uint32_t *drawn) {
    const myr_part_list *list = &p->list;
    const myr_material_draws *own = &list->materials.items[material];
    myr_multi_draw_call call = myr_multi_draw_of(p->draws, material);
    bool sorted = s->flags & MYR_SORT_INSTANCES && p->blended[material] && p->request.pass == MYR_PASS_COLOR;
    double last_z = -INFINITY, sum[3] = {0}, entries = 0, indices = 0;
    CHECK_EQUAL(call.draw_count, own->count);
    for (uint32_t i = 0; i < own->count; i++) {
        const myr_part_draw *draw = &list->draws.items[own->first + i];
        CHECK(draw->count > 0 && call.instance_counts[i] == draw->count && call.first_entries[i] == draw->first);
        for (uint32_t entry = draw->first; entry < draw->first + draw->count; entry++, entries++) {
            uint32_t row = list->words.items[(size_t)entry * list->entry_words];
            CHECK(row < s->pool->only_block->count && by_row[row]);
            const plain_instance *instance = &s->instances[by_row[row] - 1];
            uint32_t number = (uint32_t)(draw->part - myr_model_at(s->pool, row)->parts);
            CHECK(number < model_of(s, instance)->part_count && !(drawn[by_row[row] - 1] >> number & 1));
            drawn[by_row[row] - 1] |= 1U << number;
            const plain_part *part = &model_of(s, instance)->parts[number];
            CHECK(part->material == material && draw->mirrored == is_turned_over(instance, part));
            check_part_matrix(s, p, entry, part);
            uint32_t offset = draw->mirrored ? p->mirror_offsets[material] : 0;
            CHECK_EQUAL(call.index_counts[i], 3 * (part->triangles.end - part->triangles.first));
            CHECK_EQUAL(call.index_offsets[i], 4 * (part->first_index + 3 * part->triangles.first + offset));
            indices += call.index_counts[i];
            mirrored_seen += draw->mirrored;

            double center[3];
            center_in_mesh(instance, part, center);
            for (int axis = 0; axis < 3; axis++) sum[axis] += center[axis];
            myr_transform(s->world, center, 1, center);
            if (sorted) CHECK_AT_MOST(last_z, center[2] + 1e-3);
            last_z = center[2];
            sorted_seen += sorted;
        }
    }
    CHECK_EQUAL(call.index_total, indices);
    for (int i = 0; sorted && own->count && i < 3; i++) CHECK_NEAR(call.center[i], sum[i] / entries, 1e-3);
    if (own->count) CHECK(same_bytes(call.words, list->words.items, sizeof *call.words * list->words.count));
}

static void check_has_no_draws(const pass *p) {
    for (uint32_t i = 0; i < SCENE_MATERIALS; i++) CHECK_EQUAL(myr_multi_draw_of(p->draws, i).draw_count, 0);
}

static void check_pass(batched_scene *s, pass *p) {
    uint32_t version = p->list.words_version, word_count = p->list.words.count, drawn[MOST_SCENE_INSTANCES] = {0};
    uint32_t *uploaded = allocate(word_count + 1, sizeof *uploaded);
    if (word_count) memcpy(uploaded, p->list.words.items, word_count * sizeof *uploaded);
    FAIL_EACH_ALLOCATION(s->faults, myr_part_list_update(&p->list, s->mesh, &p->request), CHECK(!p->list.draws.count));
    CHECK_OK(s->faults.status);
    FAIL_EACH_ALLOCATION(s->faults, myr_multi_draw_update(p->draws, s->mesh, &p->request, p->mirror_offsets),
                         check_has_no_draws(p));
    CHECK_OK(s->faults.status);
    bool same = word_count == p->list.words.count && same_bytes(uploaded, p->list.words.items, 4UL * word_count);
    if (same != (version == p->list.words_version)) CHECK(same && s->faults.enabled);
    free(uploaded);

    uint32_t *by_row = allocate(s->pool->capacity + 1, sizeof *by_row);
    for (uint32_t i = 0; i < s->count; i++) by_row[row_of(s, &s->instances[i])] = i + 1;
    for (uint32_t i = 0; i < p->request.material_count; i++) check_material(s, p, i, by_row, drawn);
    for (uint32_t i = 0; i < s->count; i++) check_instance(s, p, &s->instances[i], drawn[i]);
    CHECK_EQUAL(p->list.words.count, p->list.entry_count * p->list.entry_words + p->list.draws.count);
    entries_seen += p->list.entry_count;
    free(by_row);
}

static void run(uint32_t seed, uint32_t steps, bool with_faults) {
    batched_scene *s = batched_scene_create(seed, with_faults);
    pass passes[MYR_MAX_VIEWS + 2] = {0};
    for (uint32_t i = 0; i < COUNT_OF(passes); i++) {
        pass *p = &passes[i];
        p->request = (myr_part_request){{p->cameras, 1, false, i == 1 ? s->subset : NULL},
                                        MYR_PASS_COLOR,
                                        MYR_LAST_MODEL,
                                        p->blended,
                                        SCENE_MATERIALS};
        p->blended[0] = 1;
        move_cameras(p, i);
        FAIL_EACH_ALLOCATION(s->faults, myr_multi_draw_create(&p->draws), CHECK(!p->draws));
    }
    for (uint32_t step = 0; step < steps; step++) {
        uint32_t number = choose(one_in(3) ? COUNT_OF(passes) : 2);
        if (one_in(2)) batched_scene_edit(s);
        edit_pass(s, &passes[number], number);
        check_pass(s, &passes[number]);
    }
    for (uint32_t i = 0; i < COUNT_OF(passes); i++) {
        myr_part_list_destroy(&passes[i].list);
        myr_multi_draw_destroy(passes[i].draws);
    }
    batched_scene_destroy(s);
}

TEST(part_lists_hold_what_each_camera_sees_under_random_edits) {
    entries_seen = sorted_seen = mirrored_seen = 0;
    for (uint32_t seed = 1; seed <= 9; seed++) run(seed, 400, false);
    CHECK(entries_seen > 30000 && sorted_seen > 3000 && mirrored_seen > 3000);
}

TEST(a_part_list_that_runs_out_of_memory_is_empty_and_then_recovers) {
    uint32_t before = alloc_faults_count();
    for (uint32_t seed = 1; seed <= 3; seed++) run(seed, 150, true);
    CHECK(alloc_faults_count() > before + 1000);
}
