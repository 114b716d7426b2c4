#include "kernels/cull.h"
#include "inputs.h"

#include <stdlib.h>

static myr_volume random_volume(void) {
    myr_volume volume = {.kind = roll(2) ? MYR_VOLUME_RAY : MYR_VOLUME_CONVEX};
    for (int i = 0; i < MYR_VOLUME_PLANES; i++) {
        float *plane = volume.planes[i], length = roll(4) ? 1 : uniform(0, 1);
        fill_unit(plane, 3);
        for (int axis = 0; axis < 3; axis++) plane[axis] *= length;
        plane[3] = roll(6) ? uniform(-1, 14) : INFINITY;
    }
    fill_uniform(volume.origin, 3, -10, 10);
    if (roll(3)) {
        fill_unit(volume.direction, 3);
    } else {
        volume.direction[roll(3)] = roll(2) ? 1 : -1;
    }
    volume.length = roll(2) ? uniform(0, 20) : INFINITY;
    volume.margin = roll(2) ? uniform(0, 1) : 0;
    return volume;
}

TEST(culled_spheres_equal_the_scalar_ones) {
    size_t touching[2] = {0};
    EACH_LENGTH(count) {
        float *spheres = random_spheres(count);
        myr_volume volume = random_volume();
        uint64_t bits = myr_cull_spheres(&volume, spheres, count);
        CHECK(bits == myr_cull_spheres_scalar(&volume, spheres, count));
        touching[volume.kind] += (size_t)__builtin_popcountll(bits);
        free(spheres);
    }
    CHECK(touching[MYR_VOLUME_CONVEX] > 1000 && touching[MYR_VOLUME_RAY] > 200);
}

TEST(a_box_is_never_judged_against_the_spheres_in_it) {
    uint32_t rejected = 0, accepted = 0;
    for (int round = 0; round < 20000; round++) {
        myr_volume volume = random_volume();
        myr_box_quad boxes;
        float spheres[4][2][4];
        uint32_t unused = roll(8);
        for (uint32_t lane = 0; lane < 4; lane++) {
            myr_extent extent = MYR_EMPTY_EXTENT;
            fill_uniform(spheres[lane][0], 3, -10, 10);
            for (int axis = 0; axis < 3; axis++) spheres[lane][1][axis] = spheres[lane][0][axis] + uniform(-1, 1);
            for (int i = 0; i < 2; i++) spheres[lane][i][3] = lane == unused ? NAN : uniform(0, 2);
            myr_enclose_spheres_scalar(&spheres[lane][0][0], 1, &extent);
            myr_enclose_spheres_scalar(&spheres[lane][1][0], 1, &extent);
            myr_box_quad_set(&boxes, lane, &extent);
        }
        myr_box_test test = myr_box_test_of(&volume);
        myr_box_verdict verdict = myr_cull_boxes(&test, MYR_ALL_PLANES, &boxes);
        for (uint32_t lane = 0; lane < 4; lane++) {
            uint64_t bits = myr_cull_spheres_scalar(&volume, spheres[lane][0], 1) +
                            myr_cull_spheres_scalar(&volume, spheres[lane][1], 1);
            bool touching = verdict.touching >> lane & 1, inside = touching && !myr_cutting_planes(verdict, lane);
            CHECK((touching || !bits) && (!inside || bits == 2) && !(touching && lane == unused));
            rejected += !touching && lane != unused;
            accepted += inside;
        }
    }
    CHECK(rejected > 40000 && accepted > 500);
}
