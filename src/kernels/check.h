/* Scans of input. Each kernel has a scalar twin: its reference, and the loop for its tail. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The position of the first NaN or infinity, or `count`. */
size_t myr_find_not_finite(const float *values, size_t count);
size_t myr_find_not_finite_scalar(const float *values, size_t count);

/* Whether any matrix has a negative determinant, which turns its triangles over. */
bool myr_any_mirrored(const float *matrices, size_t count);
bool myr_any_mirrored_scalar(const float *matrices, size_t count);

static inline bool myr_is_mirrored(const float m[16]) {
    float x = m[5] * m[10] - m[6] * m[9], y = m[6] * m[8] - m[4] * m[10], z = m[4] * m[9] - m[5] * m[8];
    return m[0] * x + m[1] * y + m[2] * z < 0;
}
