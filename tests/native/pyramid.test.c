/* Bounds that are kept in a pyramid equal those of a pass over all rows, and an edit does not set off such a pass. */
#include "spatial/pyramid.h"
#include "support/stage.h"

#include <stdlib.h>

typedef struct sphere_rows {
    myr_pyramid pyramid;
    myr_bitset changed;
    float *spheres;
    uint32_t count, capacity;
    scene_kind scene;
    float scale;
} sphere_rows;

static uint32_t rows_read;

static void enclose_rows(const void *spheres, uint32_t first, uint32_t end, myr_extent *extent) {
    myr_enclose_spheres((const float *)spheres + (size_t)first * 4, end - first, extent);
    rows_read += end - first;
}

static float reach_of_rows(const void *spheres, uint32_t first, uint32_t end, const float center[3]) {
    return myr_reach((const float *)spheres + (size_t)first * 4, end - first, center);
}

static void change_row(sphere_rows *r, uint32_t row) {
    transform parts = random_transform(r->scene);
    float *sphere = r->spheres + (size_t)row * 4;
    for (int axis = 0; axis < 3; axis++) sphere[axis] = parts.position[axis] * r->scale;
    sphere[3] = roll(10) ? parts.scale[0] * r->scale : NAN;
    myr_bitset_add(&r->changed, row);
}

static sphere_rows create_rows(uint32_t capacity, scene_kind scene, float scale) {
    sphere_rows r = {.count = capacity, .capacity = capacity, .scene = scene, .scale = scale};
    r.spheres = allocate(capacity, 4 * sizeof(float));
    CHECK_OK(myr_bitset_create(&r.changed, capacity));
    for (uint32_t row = 0; row < capacity; row++) change_row(&r, row);
    return r;
}

static void destroy_rows(sphere_rows *r) {
    myr_pyramid_destroy(&r->pyramid);
    myr_bitset_destroy(&r->changed);
    free(r->spheres);
}

static void update(sphere_rows *r) {
    myr_pyramid_update(&r->pyramid, r->count, r->capacity, &r->changed);
    myr_bitset_clear(&r->changed);
}

static void check_extent(sphere_rows *r) {
    myr_extent expected = MYR_EMPTY_EXTENT;
    myr_enclose_spheres_scalar(r->spheres, r->count, &expected);
    const myr_extent *extent = myr_pyramid_extent(&r->pyramid, enclose_rows, r->spheres);
    for (int axis = 0; axis < 3; axis++)
        CHECK(extent->min[axis] == expected.min[axis] && extent->max[axis] == expected.max[axis]);
}

static void check_reach(sphere_rows *r, const float center[3], float least) {
    float expected = myr_reach_scalar(r->spheres, r->count, center);
    CHECK(myr_pyramid_reach(&r->pyramid, reach_of_rows, r->spheres, center, least) == fmaxf(expected, least));
}

static void check_edits(uint32_t most, scene_kind scene, float scale) {
    sphere_rows r = create_rows(most, scene, scale);
    float center[3] = {0};
    for (int step = 0; step < 120; step++) {
        for (uint32_t edits = roll(3); edits > 0; edits--) change_row(&r, roll(most));
        if (!roll(30)) r.capacity = roll(3) ? roll(most + 1) : roll(2) * most;
        if (!roll(6) || r.count > r.capacity) r.count = roll(3) ? roll(r.capacity + 1) : r.capacity / 256 * 256;
        if (!roll(8)) fail_allocation_after(0);
        update(&r);
        fail_allocation_after(-1);
        if (roll(2)) center[roll(3)] += ldexpf(uniform(-1, 1), 6 - (int)roll(30)) * scale;
        if (roll(4)) check_extent(&r);
        if (roll(4)) check_reach(&r, center, roll(4) ? -1 : uniform(0, 2 * SCENE_REACH) * scale);
        if (!roll(40)) check_reach(&r, (float[3]){not_finite()}, -1);
    }
    destroy_rows(&r);
}

TEST(a_pyramid_agrees_with_a_pass_over_all_rows) {
    static const uint32_t sizes[] = {10, 256, 257, 4096, 4097, 9000};
    for (scene_kind scene = 0; scene < SCENE_KINDS; scene++) {
        seed_choices(scene + 1);
        for (uint32_t i = 0; i < COUNT_OF(sizes); i++) check_edits(sizes[i], scene, 1);
    }
    check_edits(70000, SCENE_UNIFORM, 1);
}

TEST(a_pyramid_is_exact_where_squares_underflow_or_overflow) {
    static const float scales[] = {1e-40F, 1e-24F, 1e-22F, 1e17F, 1.2e17F, 1e36F};
    for (uint32_t i = 0; i < COUNT_OF(scales); i++) check_edits(3000, SCENE_UNIFORM, scales[i]);
}

TEST(after_one_edit_a_pyramid_reads_few_rows) {
    enum { ROWS = 70000 };
    seed_choices(1);
    sphere_rows r = create_rows(ROWS, SCENE_UNIFORM, 1);
    update(&r);
    check_extent(&r);
    check_reach(&r, (float[3]){0}, -1);

    memcpy(r.spheres + (size_t)5000 * 4, (float[4]){1000, 0, 0, 1}, sizeof(float[4]));
    myr_bitset_add(&r.changed, 5000);
    update(&r);
    rows_read = 0;
    check_extent(&r);
    CHECK_AT_MOST(rows_read, 256);
    /* Rows far from the edit would now give themselves away if they were read. */
    for (size_t row = 6000; row < ROWS; row++) r.spheres[row * 4 + 3] = 1e6F;
    CHECK_EQUAL(myr_pyramid_reach(&r.pyramid, reach_of_rows, r.spheres, (float[3]){1, 0, 0}, -1), 1000);
    destroy_rows(&r);
}

TEST(a_pyramid_over_few_rows_allocates_nothing) {
    sphere_rows r = create_rows(5000, SCENE_UNIFORM, 1);
    size_t before = myr_bytes_in_use();
    r.count = 256;
    update(&r);
    check_extent(&r);
    CHECK_EQUAL(myr_bytes_in_use(), before);
    destroy_rows(&r);
}

static void check_against_new_mesh(stage *s) {
    myr_mesh *meshes[2] = {s->mesh};
    myr_sphere spheres[2];
    myr_box boxes[2];
    CHECK_OK(myr_mesh_create(s->model->pool, s->levels[0].geometry, &meshes[1]));
    for (int i = 0; i < 2; i++) {
        CHECK_OK(myr_mesh_bounding_sphere(meshes[i], &spheres[i]));
        CHECK_OK(myr_mesh_bounding_box(meshes[i], &boxes[i]));
    }
    CHECK(same_bytes(&spheres[0], &spheres[1], sizeof *spheres) && same_bytes(&boxes[0], &boxes[1], sizeof *boxes));
    myr_mesh_destroy(meshes[1]);
}

TEST(the_bounds_of_an_edited_mesh_are_those_of_a_new_one) {
    for (uint32_t seed = 1; seed <= 2 * SCENE_KINDS; seed++) {
        seed_choices(seed);
        myr_pool_desc desc = myr_pool_defaults();
        desc.chunk_size = seed % 2 ? (seed % 4 == 1 ? 600 : 4) : 0;
        model *m = model_create(desc, 1400, (scene_kind)(seed / 2 % SCENE_KINDS));
        model_add_many(m, 1200);
        m->trial.enabled = seed % 3 == 0;
        stage *s = stage_create(m);
        for (int step = 0; step < 60; step++) {
            (step < 40 ? model_edit_few : model_edit)(m);
            check_bounds(s);
            check_against_new_mesh(s);
        }
        stage_destroy(s);
    }
}
