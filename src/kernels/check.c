#include "kernels/check.h"

#include "kernels/simd.h"

#include <math.h>

size_t myr_find_not_finite_scalar(const float *values, size_t count) {
    size_t i = 0;
    while (i < count && isfinite(values[i])) i++;
    return i;
}

size_t myr_find_not_finite(const float *values, size_t count) {
    size_t i = 0;
    while (i + 16 <= count && myr_is_finite_matrix(values + i)) i += 16;
    return i + myr_find_not_finite_scalar(values + i, count - i);
}

bool myr_any_mirrored_scalar(const float *matrices, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (myr_is_mirrored(matrices + i * 16)) return true;
    }
    return false;
}

bool myr_any_mirrored(const float *matrices, size_t count) {
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        const float *four = matrices + i * 16;
        myr_quad x = myr_quad_load(four, 16), y = myr_quad_load(four + 4, 16), z = myr_quad_load(four + 8, 16);
        myr_quad across = {.x = y.y * z.z - y.z * z.y, .y = y.z * z.x - y.x * z.z, .z = y.x * z.y - y.y * z.x};
        if (i32x4_bits(myr_quad_dot(x, across) < 0)) return true;
    }
    return myr_any_mirrored_scalar(matrices + i * 16, count - i);
}
