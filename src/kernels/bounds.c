#include "kernels/bounds.h"

#include "kernels/check.h"
#include "kernels/simd.h"

#include <cglm/box.h>
#include <cglm/mat4.h>

static bool load_finite(const float *source, mat4 matrix) {
    memcpy(matrix, source, sizeof(mat4));
    return myr_find_not_finite_scalar(source, 16) == 16;
}

/* The radius grows by Gershgorin's bound on the largest stretch: the longest axis, plus the shear. */
void myr_transform_spheres_scalar(const float *matrices, size_t count, const float shape[4], float *spheres) {
    for (size_t i = 0; i < count; i++) {
        float *sphere = spheres + i * 4;
        mat4 m;
        bool finite = load_finite(matrices + i * 16, m);
        float xy = fabsf(glm_vec3_dot(m[0], m[1])), xz = fabsf(glm_vec3_dot(m[0], m[2]));
        float yz = fabsf(glm_vec3_dot(m[1], m[2]));
        vec3 squares = {glm_vec3_norm2(m[0]) + xy + xz, glm_vec3_norm2(m[1]) + xy + yz, glm_vec3_norm2(m[2]) + xz + yz};
        for (int axis = 0; axis < 3; axis++) {
            sphere[axis] = m[0][axis] * shape[0] + m[1][axis] * shape[1] + m[2][axis] * shape[2] + m[3][axis];
        }
        sphere[3] = sqrtf(glm_vec3_max(squares)) * shape[3];
        if (!finite || myr_find_not_finite_scalar(sphere, 4) < 4) sphere[3] = NAN;
    }
}

/* Whatever is not finite in the matrix reaches one of the four lanes. */
static inline f32x4 center_under(const float *matrix, f32x4 x, f32x4 y, f32x4 z) {
    return f32x4_load(matrix) * x + f32x4_load(matrix + 4) * y + f32x4_load(matrix + 8) * z + f32x4_load(matrix + 12);
}

void myr_transform_spheres(const float *matrices, size_t count, const float shape[4], float *spheres) {
    const f32x4 cx = f32x4_splat(shape[0]), cy = f32x4_splat(shape[1]), cz = f32x4_splat(shape[2]);
    const f32x4 radius = f32x4_splat(shape[3]);
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        const float *four = matrices + i * 16;
        float *to = spheres + i * 4;
        f32x4 sum = {0};
        for (size_t lane = 0; lane < 4; lane++) {
            f32x4 center = center_under(four + lane * 16, cx, cy, cz);
            f32x4_store(to + lane * 4, center);
            sum = lane ? sum + center : center;
        }
        myr_quad x = myr_quad_load(four, 16), y = myr_quad_load(four + 4, 16), z = myr_quad_load(four + 8, 16);
        f32x4 xy = f32x4_abs(myr_quad_dot(x, y)), xz = f32x4_abs(myr_quad_dot(x, z));
        f32x4 yz = f32x4_abs(myr_quad_dot(y, z));
        f32x4 square = f32x4_max(f32x4_max(myr_quad_dot(x, x) + xy + xz, myr_quad_dot(y, y) + xy + yz),
                                 myr_quad_dot(z, z) + xz + yz);
        f32x4 radii = f32x4_sqrt(square) * radius;
        for (size_t lane = 0; lane < 4; lane++) to[lane * 4 + 3] = radii[lane];
        /* The scalar loop finds out which of the four is not finite, if any. */
        if (i32x4_bits((sum + radii) * 0 == 0) != 0xF) myr_transform_spheres_scalar(four, 4, shape, to);
    }
    myr_transform_spheres_scalar(matrices + i * 16, count - i, shape, spheres + i * 4);
}

typedef struct wide_extent {
    f32x4 min, max;
} wide_extent;

static inline wide_extent widen(const myr_extent *extent) {
    return (wide_extent){{extent->min[0], extent->min[1], extent->min[2]},
                         {extent->max[0], extent->max[1], extent->max[2]}};
}

static inline myr_extent narrow(wide_extent extent) {
    return (myr_extent){{extent.min[0], extent.min[1], extent.min[2]}, {extent.max[0], extent.max[1], extent.max[2]}};
}

static void enclose(myr_extent *extent, vec3 box[2]) {
    glm_vec3_minv(extent->min, box[0], extent->min);
    glm_vec3_maxv(extent->max, box[1], extent->max);
}

void myr_enclose_boxes_scalar(const float *matrices, size_t count, const myr_extent *shape, myr_extent *extent) {
    for (size_t i = 0; i < count; i++) {
        mat4 matrix;
        vec3 box[2];
        if (!load_finite(matrices + i * 16, matrix)) continue;
        memcpy(box, shape, sizeof box);
        glm_aabb_transform(box, matrix, box);
        enclose(extent, box);
    }
}

void myr_enclose_boxes(const float *matrices, size_t count, const myr_extent *shape, myr_extent *extent) {
    wide_extent all = widen(extent);
    const myr_extent box = *shape;
    for (const float *matrix = matrices; matrix < matrices + count * 16; matrix += 16) {
        if (!myr_is_finite_matrix(matrix)) continue;
        f32x4 min = f32x4_load(matrix + 12), max = min;
        for (size_t axis = 0; axis < 3; axis++) {
            f32x4 column = f32x4_load(matrix + axis * 4), low = column * box.min[axis], high = column * box.max[axis];
            min += f32x4_min(low, high);
            max += f32x4_max(low, high);
        }
        all = (wide_extent){f32x4_min(all.min, min), f32x4_max(all.max, max)};
    }
    *extent = narrow(all);
}

void myr_enclose_spheres_scalar(const float *spheres, size_t count, myr_extent *extent) {
    for (size_t i = 0; i < count; i++) {
        float *sphere = (float *)spheres + i * 4;
        if (isnan(sphere[3])) continue;
        vec3 box[2];
        glm_vec3_subs(sphere, fabsf(sphere[3]), box[0]);
        glm_vec3_adds(sphere, fabsf(sphere[3]), box[1]);
        enclose(extent, box);
    }
}

void myr_enclose_spheres(const float *spheres, size_t count, myr_extent *extent) {
    wide_extent all = widen(extent);
    for (size_t i = 0; i < count; i++) {
        f32x4 sphere = f32x4_load(spheres + i * 4), radius = f32x4_abs(F32X4_SHUFFLE(sphere, sphere, 3, 3, 3, 3));
        all = (wide_extent){f32x4_min(all.min, sphere - radius), f32x4_max(all.max, sphere + radius)};
    }
    *extent = narrow(all);
}

float myr_reach_scalar(const float *spheres, size_t count, const float center[3]) {
    float reach = -1;
    for (size_t i = 0; i < count; i++) {
        float *sphere = (float *)spheres + i * 4;
        reach = fmaxf(reach, glm_vec3_distance(sphere, (float *)center) + fabsf(sphere[3]));
    }
    return reach;
}

float myr_reach(const float *spheres, size_t count, const float center[3]) {
    const f32x4 cx = f32x4_splat(center[0]), cy = f32x4_splat(center[1]), cz = f32x4_splat(center[2]);
    f32x4 reach = f32x4_splat(-1);
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        myr_quad four = myr_quad_load(spheres + i * 4, 4);
        myr_quad offset = {.x = four.x - cx, .y = four.y - cy, .z = four.z - cz};
        reach = f32x4_max(reach, f32x4_sqrt(myr_quad_dot(offset, offset)) + f32x4_abs(four.w));
    }
    float tail = myr_reach_scalar(spheres + i * 4, count - i, center);
    return fmaxf(fmaxf(fmaxf(reach[0], reach[1]), fmaxf(reach[2], reach[3])), tail);
}
