/* Four floats at once. Vector extensions become wasm SIMD under Emscripten, and let the same kernels run
 * natively under the sanitizers. Loads and stores need no alignment. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

typedef float f32x4 __attribute__((vector_size(16)));
typedef int32_t i32x4 __attribute__((vector_size(16)));
typedef uint32_t u32x4 __attribute__((vector_size(16)));

#define F32X4_SHUFFLE __builtin_shufflevector

static inline f32x4 f32x4_splat(float value) {
    return (f32x4){value, value, value, value};
}

static inline f32x4 f32x4_load(const float *source) {
    f32x4 value;
    memcpy(&value, source, sizeof value);
    return value;
}

static inline void f32x4_store(float *destination, f32x4 value) {
    memcpy(destination, &value, sizeof value);
}

static inline f32x4 f32x4_select(i32x4 mask, f32x4 chosen, f32x4 otherwise) {
    return (f32x4)((mask & (i32x4)chosen) | (~mask & (i32x4)otherwise));
}

/* f32x4_min and f32x4_max return `a` where either is NaN. i32x4_bits gathers the sign bits. */
#ifdef __wasm_simd128__
static inline f32x4 f32x4_min(f32x4 a, f32x4 b) {
    return (f32x4)wasm_f32x4_pmin((v128_t)a, (v128_t)b);
}

static inline f32x4 f32x4_max(f32x4 a, f32x4 b) {
    return (f32x4)wasm_f32x4_pmax((v128_t)a, (v128_t)b);
}

static inline f32x4 f32x4_abs(f32x4 a) {
    return (f32x4)wasm_f32x4_abs((v128_t)a);
}

static inline f32x4 f32x4_sqrt(f32x4 a) {
    return (f32x4)wasm_f32x4_sqrt((v128_t)a);
}

static inline uint32_t i32x4_bits(i32x4 mask) {
    return wasm_i32x4_bitmask((v128_t)mask);
}
#else
static inline f32x4 f32x4_min(f32x4 a, f32x4 b) {
    return f32x4_select(b < a, b, a);
}

static inline f32x4 f32x4_max(f32x4 a, f32x4 b) {
    return f32x4_select(a < b, b, a);
}

static inline f32x4 f32x4_abs(f32x4 a) {
    return (f32x4)((i32x4)a & INT32_MAX);
}

static inline f32x4 f32x4_sqrt(f32x4 a) {
    return (f32x4){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

static inline uint32_t i32x4_bits(i32x4 mask) {
    return (mask[0] < 0) | (mask[1] < 0) << 1 | (mask[2] < 0) << 2 | (mask[3] < 0) << 3;
}
#endif

/* Four vectors, a component in each member. */
typedef struct myr_quad {
    f32x4 x, y, z, w;
} myr_quad;

static inline myr_quad myr_quad_transpose(f32x4 a, f32x4 b, f32x4 c, f32x4 d) {
    f32x4 ab_low = F32X4_SHUFFLE(a, b, 0, 4, 1, 5), ab_high = F32X4_SHUFFLE(a, b, 2, 6, 3, 7);
    f32x4 cd_low = F32X4_SHUFFLE(c, d, 0, 4, 1, 5), cd_high = F32X4_SHUFFLE(c, d, 2, 6, 3, 7);
    return (myr_quad){F32X4_SHUFFLE(ab_low, cd_low, 0, 1, 4, 5), F32X4_SHUFFLE(ab_low, cd_low, 2, 3, 6, 7),
                      F32X4_SHUFFLE(ab_high, cd_high, 0, 1, 4, 5), F32X4_SHUFFLE(ab_high, cd_high, 2, 3, 6, 7)};
}

/* Reads four vectors that start `stride` floats apart. */
static inline myr_quad myr_quad_load(const float *source, size_t stride) {
    return myr_quad_transpose(f32x4_load(source), f32x4_load(source + stride), f32x4_load(source + 2 * stride),
                              f32x4_load(source + 3 * stride));
}

static inline void myr_quad_store(float *destination, size_t stride, myr_quad quad) {
    myr_quad rows = myr_quad_transpose(quad.x, quad.y, quad.z, quad.w);
    f32x4_store(destination, rows.x);
    f32x4_store(destination + stride, rows.y);
    f32x4_store(destination + 2 * stride, rows.z);
    f32x4_store(destination + 3 * stride, rows.w);
}

/* Of x, y and z. */
static inline f32x4 myr_quad_dot(myr_quad a, myr_quad b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* Whether all sixteen floats are finite. NaN or an infinity times zero is NaN, which the sum keeps. */
static inline bool myr_is_finite_matrix(const float *matrix) {
    f32x4 x = f32x4_load(matrix), y = f32x4_load(matrix + 4), z = f32x4_load(matrix + 8), w = f32x4_load(matrix + 12);
    return i32x4_bits((x * 0 + y * 0) + (z * 0 + w * 0) == 0) == 0xF;
}
