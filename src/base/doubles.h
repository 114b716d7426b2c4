/* Vectors and matrices in doubles, which cglm lacks. World positions need them: at 10,000,000 a float
 * steps by a whole unit. The destination comes last, and may be one of the inputs. */
#pragma once

#include <math.h>
#include <stdbool.h>

#define MYR_IDENTITY \
    { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }

/* The three rows of an affine matrix, which is how shaders are given one. */
enum { MYR_AFFINE_FLOATS = 12 };

static inline double myr_dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline double myr_length(const double v[3]) {
    return sqrt(myr_dot(v, v));
}

static inline void myr_subtract(const double a[3], const double b[3], double out[3]) {
    for (int i = 0; i < 3; i++) out[i] = a[i] - b[i];
}

static inline void myr_cross(const double a[3], const double b[3], double out[3]) {
    double x = a[1] * b[2] - a[2] * b[1], y = a[2] * b[0] - a[0] * b[2], z = a[0] * b[1] - a[1] * b[0];
    out[0] = x;
    out[1] = y;
    out[2] = z;
}

/* Leaves a vector with no length as it is, and returns false. */
static inline bool myr_normalize(double v[3]) {
    double length = myr_length(v);
    if (!(length > 0)) return false;
    for (int i = 0; i < 3; i++) v[i] /= length;
    return true;
}

static inline void myr_widen(const float *values, int count, double *out) {
    for (int i = 0; i < count; i++) out[i] = values[i];
}

static inline void myr_narrow(const double *values, int count, float *out) {
    for (int i = 0; i < count; i++) out[i] = (float)values[i];
}

static inline void myr_narrow_to_rows(const double m[16], float rows[MYR_AFFINE_FLOATS]) {
    for (int i = 0; i < MYR_AFFINE_FLOATS; i++) rows[i] = (float)m[i % 4 * 4 + i / 4];
}

static inline void myr_widen_rows(const float rows[MYR_AFFINE_FLOATS], double m[16]) {
    for (int i = 0; i < 16; i++) m[i % 4 * 4 + i / 4] = i < MYR_AFFINE_FLOATS ? rows[i] : (double)(i == 15);
}

/* `w` is 1 for a point and 0 for a direction. */
static inline void myr_transform(const double m[16], const double v[3], double w, double out[3]) {
    double x = v[0], y = v[1], z = v[2];
    for (int i = 0; i < 3; i++) out[i] = m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i] * w;
}

void myr_multiply(const double a[16], const double b[16], double out[16]);
/* These four read an affine matrix. */
double myr_determinant(const double m[16]);
bool myr_invert(const double m[16], double out[16]);
/* No vector grows by more than this factor. Exact without shear. */
double myr_stretch(const double m[16]);
/* Sets the bottom row to 0, 0, 0, 1. */
void myr_make_affine(double m[16]);
