#include "kernels/depth.h"

#include "base/memory.h"
#include "kernels/simd.h"

enum { STREAMS = 4, STREAM_ROWS = 256, FETCHED_TOGETHER = STREAMS * STREAM_ROWS };

typedef double f64x4 __attribute__((vector_size(32)));
#define WIDEN(floats) __builtin_convertvector(floats, f64x4)

/* The rows mostly rise. Memory serves a few such streams at once faster than it serves one. */
static void prefetch(const float *spheres, const uint32_t *rows, size_t count) {
    size_t length = count / STREAMS;
    for (size_t i = 0; i < length; i++) {
        for (size_t stream = 0; stream < STREAMS; stream++)
            myr_prefetch(spheres + (size_t)rows[stream * length + i] * 4);
    }
}

static inline void key_four(const float *spheres, const uint32_t rows[4], const double plane[4], myr_keyed items[4]) {
    u32x4 values;
    memcpy(&values, rows, sizeof values);
    myr_quad at =
        myr_quad_transpose(f32x4_load(spheres + (size_t)rows[0] * 4), f32x4_load(spheres + (size_t)rows[1] * 4),
                           f32x4_load(spheres + (size_t)rows[2] * 4), f32x4_load(spheres + (size_t)rows[3] * 4));
    f64x4 depths = WIDEN(at.x) * plane[0] + WIDEN(at.y) * plane[1] + WIDEN(at.z) * plane[2] + plane[3];
    /* As myr_float_key does. */
    i32x4 bits = (i32x4)(__builtin_convertvector(depths, f32x4) + 0.0F);
    u32x4 keys = (u32x4)(bits ^ (bits >> 31 | INT32_MIN));
    u32x4 low = __builtin_shufflevector(keys, values, 0, 4, 1, 5),
          high = __builtin_shufflevector(keys, values, 2, 6, 3, 7);
    memcpy(items, &low, sizeof low);
    memcpy(items + 2, &high, sizeof high);
}

void myr_key_by_depth(const float *spheres, const uint32_t *rows, size_t count, const double plane[4],
                      myr_keyed *items) {
    const double local[4] = {plane[0], plane[1], plane[2], plane[3]};
    size_t i = 0;
    while (i + 4 <= count) {
        size_t end = i + MYR_MIN(count - i, FETCHED_TOGETHER) / 4 * 4;
        prefetch(spheres, rows + i, end - i);
        for (; i < end; i += 4) key_four(spheres, rows + i, local, items + i);
    }
    for (; i < count; i++) {
        const float *at = spheres + (size_t)rows[i] * 4;
        float depth = (float)(at[0] * local[0] + at[1] * local[1] + at[2] * local[2] + local[3]);
        items[i] = (myr_keyed){myr_float_key(depth), rows[i]};
    }
}
