#include "spatial/hilbert.h"
#include "support/check.h"

#include <math.h>

TEST(hilbert_order_walks_a_grid_from_neighbour_to_neighbour) {
    enum { SIDE = 16, CELLS = SIDE * SIDE * SIDE };
    static float spheres[CELLS][4];
    static myr_keyed items[2 * CELLS];
    bool visited[CELLS] = {0};
    for (uint32_t i = 0; i < CELLS; i++) {
        for (uint32_t axis = 0, rest = i; axis < 3; axis++, rest /= SIDE) spheres[i][axis] = (float)(rest % SIDE);
        items[i].value = i;
    }
    myr_hilbert_order(items, items + CELLS, CELLS, *spheres);
    for (uint32_t i = 0; i < CELLS; i++) {
        const float *here = spheres[items[i].value], *before = spheres[items[i ? i - 1 : 1].value];
        CHECK_EQUAL(fabsf(here[0] - before[0]) + fabsf(here[1] - before[1]) + fabsf(here[2] - before[2]), 1);
        CHECK(!visited[items[i].value]);
        visited[items[i].value] = true;
    }
}
