#include "kernels/packed.h"
#include "inputs.h"

typedef struct leaf {
    float spheres[MYR_PACKED_SPHERES][4];
    myr_extent box;
    myr_packed_spheres packed;
} leaf;

/* Within about `size` of a point that is about `distance` from the origin. */
static leaf random_leaf(float distance, float size) {
    leaf made = {.box = MYR_EMPTY_EXTENT};
    float center[3], largest = roll(4) ? size / 10 : size;
    fill_uniform(center, 3, -1, 1);
    for (int i = 0; i < MYR_PACKED_SPHERES; i++) {
        for (int axis = 0; axis < 3; axis++) made.spheres[i][axis] = center[axis] * distance + uniform(-1, 1) * size;
        made.spheres[i][3] = i && !roll(10) ? NAN : (float)roll(4) * uniform(0, 0.3F) * largest;
    }
    myr_enclose_spheres_scalar(*made.spheres, MYR_PACKED_SPHERES, &made.box);
    myr_pack_spheres(*made.spheres, &made.box, &made.packed);
    return made;
}

/* Each plane is at infinity or grazes one of the spheres. Some normals are short, as under a stretched world. */
static myr_volume grazing_volume(const leaf *l, uint32_t *planes) {
    myr_volume volume = {.kind = MYR_VOLUME_CONVEX};
    *planes = 0;
    for (int i = 0; i < MYR_VOLUME_PLANES; i++) {
        float *plane = volume.planes[i], length = roll(4) ? 1 : uniform(0, 1);
        const float *sphere = l->spheres[roll(MYR_PACKED_SPHERES)];
        plane[3] = INFINITY;
        if (roll(2)) *planes |= 1U << (i * 4);
        if (roll(4) || isnan(sphere[3])) continue;
        *planes |= 1U << (i * 4);
        fill_unit(plane, 3);
        double offset = -sphere[3];
        for (int axis = 0; axis < 3; axis++) offset -= (double)(plane[axis] *= length) * sphere[axis];
        plane[3] = nextafterf((float)offset, roll(2) ? INFINITY : -INFINITY);
    }
    return volume;
}

/* Returns the share of uncertain verdicts. */
static double check_leaves(float distance, float size) {
    enum { ROUNDS = 4000 };
    uint32_t uncertain = 0;
    for (int round = 0; round < ROUNDS; round++) {
        leaf l = random_leaf(distance, size);
        uint32_t planes;
        myr_volume volume = grazing_volume(&l, &planes);
        myr_packed_verdict verdict = myr_cull_packed(&volume, planes, &l.box, &l.packed);
        CHECK(!(verdict.touching & verdict.uncertain) && !((verdict.touching | verdict.uncertain) >> 16));
        for (int i = 0; i < MYR_PACKED_SPHERES; i++) {
            if (isnan(l.spheres[i][3])) continue;
            if (verdict.uncertain >> i & 1) {
                uncertain++;
            } else {
                CHECK_EQUAL(verdict.touching >> i & 1, myr_cull_spheres_scalar(&volume, l.spheres[i], 1));
            }
        }
    }
    return (double)uncertain / (ROUNDS * MYR_PACKED_SPHERES);
}

TEST(packed_spheres_decide_all_but_the_grazed_ones_as_the_exact_test_does) {
    CHECK_AT_MOST(check_leaves(0, 10), 0.1);
    CHECK_AT_MOST(check_leaves(1000, 10), 0.1);
}

TEST(packed_spheres_are_never_judged_wrongly_at_any_distance_or_size) {
    static const float magnitudes[] = {0, 1e-43F, 1e-36F, 1e-29F, 1e-3F, 1, 1e4F, 1e7F, 1e30F, 1.5e38F};
    for (uint32_t i = 0; i < COUNT_OF(magnitudes); i++) {
        for (uint32_t k = 0; k < COUNT_OF(magnitudes); k++) check_leaves(magnitudes[i], magnitudes[k]);
    }
}
