/* A search of the tree finds exactly the rows that the test of each sphere does. */
#include "base/doubles.h"
#include "spatial/tree_search.h"
#include "spatial/volumes.h"
#include "support/choices.h"
#include "support/pools.h"
#include "support/scenes.h"

#include <stdlib.h>

enum { ROWS = 6000 };

typedef struct indexed_rows {
    float spheres[ROWS][4];
    myr_tree tree;
    myr_bitset loose, found;
} indexed_rows;

static void place_row(indexed_rows *f, uint32_t row, scene_kind scene) {
    transform parts = random_transform(scene);
    memcpy(f->spheres[row], parts.position, sizeof parts.position);
    f->spheres[row][3] = roll(20) ? parts.scale[0] : NAN;
}

static indexed_rows *create_indexed_rows(scene_kind scene) {
    indexed_rows *f = allocate(1, sizeof *f);
    for (uint32_t row = 0; row < ROWS; row++) place_row(f, row, scene);
    CHECK_OK(myr_tree_build(&f->tree, *f->spheres, ROWS));
    CHECK_OK(myr_bitset_create(&f->loose, ROWS));
    CHECK_OK(myr_bitset_create(&f->found, ROWS));
    return f;
}

static void destroy_indexed_rows(indexed_rows *f) {
    myr_tree_destroy(&f->tree);
    myr_bitset_destroy(&f->loose);
    myr_bitset_destroy(&f->found);
    free(f);
}

/* Most rows move within their leaves, where only a packed copy could be left behind. */
static void move_row(indexed_rows *f, uint32_t row, scene_kind scene) {
    if (roll(8)) {
        f->spheres[row][roll(3)] += uniform(-4, 4);
    } else {
        place_row(f, row, scene);
    }
    bool loose = !myr_tree_refit(&f->tree, row, f->spheres[row]) && myr_sphere_is_shown(f->spheres[row]);
    (loose ? myr_bitset_add : myr_bitset_remove)(&f->loose, row);
}

static myr_volume random_volume(void) {
    double world[16] = MYR_IDENTITY;
    float from[3], direction[3];
    fill_uniform(from, 3, -SCENE_REACH, SCENE_REACH);
    if (!roll(4)) {
        myr_ray ray = {.far_distance = INFINITY};
        for (int axis = 0; axis < 3; axis++) direction[axis] = 7 - from[axis];
        myr_widen(from, 3, ray.origin);
        myr_widen(direction, 3, ray.direction);
        return myr_volume_of_ray(&ray);
    }
    if (roll(2)) {
        float matrix[16];
        random_matrix(SCENE_UNIFORM, matrix);
        myr_widen(matrix, 16, world);
    }
    myr_camera camera = camera_at(from[0], from[1], from[2] + SCENE_REACH);
    myr_box box = {{from[0] - 90, from[1] - 90, from[2] - 90}, {from[0] + 30, from[1] + 30, from[2] + 30}};
    myr_convex convex = myr_convex_of_box(&box);
    return roll(2) ? myr_volume_of_frustum(&camera, world) : myr_volume_of_convex(&convex, world);
}

/* Returns how many rows were found. */
static uint32_t check_search(indexed_rows *f, const myr_volume *volume) {
    myr_tree_search(&f->tree, &f->loose, *f->spheres, volume, &f->found);
    CHECK(myr_bitset_is_valid(&f->found));
    for (uint32_t row = 0; row < ROWS; row++)
        CHECK_EQUAL(myr_bitset_has(&f->found, row), myr_cull_spheres_scalar(volume, f->spheres[row], 1));
    uint32_t count = myr_bitset_count(&f->found);
    myr_bitset_clear(&f->found);
    return count;
}

TEST(a_tree_finds_what_a_flat_pass_does_while_its_rows_move) {
    for (scene_kind scene = 0; scene < SCENE_KINDS; scene++) {
        seed_choices(scene + 1);
        indexed_rows *f = create_indexed_rows(scene);
        uint32_t found = 0;
        for (int step = 0; step < 100; step++) {
            myr_volume volume = random_volume();
            found += check_search(f, &volume);
            for (int i = 0; i < 60; i++) move_row(f, roll(ROWS), scene);
            found += check_search(f, &volume);
        }
        CHECK(found > 10 * ROWS && myr_tree_is_valid(&f->tree, *f->spheres));
        destroy_indexed_rows(f);
    }
}

TEST(a_tree_is_searched_without_memory_for_packed_spheres) {
    const myr_camera camera = camera_at(0, 0, 50);
    const myr_volume volume = myr_volume_of_frustum(&camera, (double[16])MYR_IDENTITY);
    for (int32_t successes = 0; successes < 2; successes++) {
        indexed_rows *f = create_indexed_rows(SCENE_UNIFORM);
        fail_allocation_after(successes);
        CHECK(check_search(f, &volume) > 0 && !allocation_failure_is_waiting());
        move_row(f, 0, SCENE_UNIFORM);
        check_search(f, &volume);
        destroy_indexed_rows(f);
    }
}
