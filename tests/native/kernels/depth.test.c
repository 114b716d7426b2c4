#include "kernels/depth.h"
#include "inputs.h"

#include <stdlib.h>

enum { SPHERES = 100 };

static void check_depths(size_t count) {
    float spheres[SPHERES][4], narrow[4];
    fill_uniform(*spheres, sizeof spheres / sizeof(float), -1000, 1000);
    fill_uniform(narrow, 4, -1, 1);
    /* With no plane, depths of both kinds of zero. */
    double scale = roll(8) ? 1.0 / 3 : 0, plane[4];
    for (int i = 0; i < 4; i++) plane[i] = narrow[i] * scale;
    uint32_t *rows = allocate(count, sizeof *rows);
    myr_keyed *items = allocate(count, sizeof *items);
    for (size_t i = 0; i < count; i++) rows[i] = roll(SPHERES);
    myr_key_by_depth(*spheres, rows, count, plane, items);
    for (size_t i = 0; i < count; i++) {
        double depth = 0;
        for (int axis = 0; axis < 3; axis++) depth += plane[axis] * spheres[rows[i]][axis];
        CHECK_EQUAL(items[i].key, myr_float_key((float)(depth + plane[3])));
        CHECK_EQUAL(items[i].value, rows[i]);
    }
    free(rows);
    free(items);
}

TEST(depth_keys_are_those_of_the_depths_in_doubles) {
    EACH_LENGTH(count) check_depths(count);
    for (size_t count = 2047; count < 2055; count++) check_depths(count);
}
