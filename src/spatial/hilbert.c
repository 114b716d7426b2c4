#include "spatial/hilbert.h"

#include "base/memory.h"
#include "kernels/simd.h"

#include <stdbool.h>

enum { CELLS = 1024, CROWDED_CELL = 32, CODE_BITS = 30 };

/* Puts two zeros between each two bits. */
static inline u32x4 spread(u32x4 bits) {
    bits = (bits | bits << 16) & 0x030000FF;
    bits = (bits | bits << 8) & 0x0300F00F;
    bits = (bits | bits << 4) & 0x030C30C3;
    return (bits | bits << 2) & 0x09249249;
}

/* Below `bit`, mirrors x where `other` has that bit, and elsewhere swaps the two. */
static inline void turn(u32x4 *x, u32x4 *other, uint32_t bit) {
    u32x4 mirrored = (u32x4)((*other & bit) == bit), swapped = (*x ^ *other) & (bit - 1) & ~mirrored;
    *other ^= swapped;
    *x ^= swapped | (mirrored & (bit - 1));
}

/* How far along the Hilbert curve each of four cells is, by Skilling's method. */
static inline u32x4 hilbert_codes(u32x4 x, u32x4 y, u32x4 z) {
#pragma GCC unroll 16
    for (uint32_t bit = CELLS / 2; bit > 1; bit /= 2) {
        turn(&x, &x, bit);
        turn(&x, &y, bit);
        turn(&x, &z, bit);
    }
    u32x4 codes = spread(x) << 2 | spread(y) << 1 | spread(z);
    for (uint32_t shift = 1; shift < CODE_BITS; shift *= 2) codes ^= codes >> shift;
    return codes;
}

static inline u32x4 whole_cells(f32x4 cells) {
    return (u32x4) __builtin_convertvector(f32x4_min(cells, f32x4_splat(CELLS - 1)), i32x4);
}

/* Returns false if the centres do not differ. */
static bool assign_keys(myr_keyed *items, uint32_t count, const float *spheres) {
    f32x4 min = f32x4_splat(INFINITY), max = -min;
    for (uint32_t i = 0; i < count; i++) {
        f32x4 sphere = f32x4_load(spheres + (size_t)items[i].value * 4);
        min = f32x4_min(min, sphere);
        max = f32x4_max(max, sphere);
    }
    f32x4 size = max - min;
    float scale = CELLS / fmaxf(size[0], fmaxf(size[1], size[2]));
    if (!isnormal(scale)) return false;
    min[3] = 0;
    for (uint32_t first = 0; first < count; first += 4) {
        f32x4 four[4];
        for (uint32_t i = 0; i < 4; i++)
            four[i] = (f32x4_load(spheres + (size_t)items[MYR_MIN(first + i, count - 1)].value * 4) - min) * scale;
        myr_quad cells = myr_quad_transpose(four[0], four[1], four[2], four[3]);
        /* Large spheres go into leaves of their own, or each would swell a leaf of small ones. */
        u32x4 size_class = (u32x4) - ((cells.w > 16) + (cells.w > 64) + (cells.w > 256));
        u32x4 keys =
            size_class << CODE_BITS | hilbert_codes(whole_cells(cells.x), whole_cells(cells.y), whole_cells(cells.z));
        for (uint32_t i = 0; i < 4; i++) {
            if (first + i < count) items[first + i].key = keys[i];
        }
    }
    return true;
}

/* An outlier, a line or a tight cluster crowds many spheres into one cell, which then gets a grid of its own.
 * Each step shrinks the cell a thousandfold, so floats run out within thirty. */
/* NOLINTNEXTLINE(misc-no-recursion) */
void myr_hilbert_order(myr_keyed *items, myr_keyed *spare, uint32_t count, const float *spheres) {
    if (!assign_keys(items, count, spheres)) return;
    myr_sort(items, spare, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && items[end].key == items[first].key) end++;
        if (end - first > CROWDED_CELL) myr_hilbert_order(items + first, spare, end - first, spheres);
    }
}
