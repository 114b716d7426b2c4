#include "kernels/cull.h"

#include "kernels/simd.h"

#include <cglm/vec3.h>
#include <float.h>

/* Rounding moves a ray sideways in proportion to the way it has gone. */
static const float RAY_SPREAD = 1e-6F;

static bool convex_touches(const myr_volume *volume, float *sphere) {
    for (int i = 0; i < MYR_VOLUME_PLANES; i++) {
        if (!(glm_vec3_dot((float *)volume->planes[i], sphere) + volume->planes[i][3] >= -sphere[3])) return false;
    }
    return true;
}

static bool ray_touches(const myr_volume *ray, float *sphere) {
    vec3 offset;
    glm_vec3_sub(sphere, (float *)ray->origin, offset);
    float along = glm_clamp(glm_vec3_dot(offset, (float *)ray->direction), 0, ray->length);
    float reach = sphere[3] + ray->margin + along * RAY_SPREAD;
    glm_vec3_muladds((float *)ray->direction, -along, offset);
    return glm_vec3_norm2(offset) <= reach * reach;
}

uint64_t myr_cull_spheres_scalar(const myr_volume *volume, const float *spheres, size_t count) {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        float *sphere = (float *)spheres + i * 4;
        bool touches = volume->kind == MYR_VOLUME_RAY ? ray_touches(volume, sphere) : convex_touches(volume, sphere);
        bits |= (uint64_t)(touches && myr_sphere_is_shown(sphere)) << i;
    }
    return bits;
}

static uint64_t cull_by_convex(const myr_volume *volume, const float *spheres, size_t count) {
    myr_quad planes[MYR_VOLUME_PLANES];
    for (int i = 0; i < MYR_VOLUME_PLANES; i++) {
        const float *plane = volume->planes[i];
        planes[i] =
            (myr_quad){f32x4_splat(plane[0]), f32x4_splat(plane[1]), f32x4_splat(plane[2]), f32x4_splat(plane[3])};
    }
    uint64_t bits = 0;
    for (size_t first = 0; first < count; first += 4) {
        myr_quad four = myr_quad_load(spheres + first * 4, 4);
        f32x4 least = myr_quad_dot(planes[0], four) + planes[0].w;
        for (int i = 1; i < MYR_VOLUME_PLANES; i++)
            least = f32x4_min(least, myr_quad_dot(planes[i], four) + planes[i].w);
        bits |= (uint64_t)i32x4_bits((least >= -four.w) & ~(i32x4)four.w) << first;
    }
    return bits;
}

static uint64_t cull_by_ray(const myr_volume *ray, const float *spheres, size_t count) {
    const myr_quad direction = {
        .x = f32x4_splat(ray->direction[0]), .y = f32x4_splat(ray->direction[1]), .z = f32x4_splat(ray->direction[2])};
    uint64_t bits = 0;
    for (size_t first = 0; first < count; first += 4) {
        myr_quad four = myr_quad_load(spheres + first * 4, 4);
        myr_quad offset = {.x = four.x - ray->origin[0], .y = four.y - ray->origin[1], .z = four.z - ray->origin[2]};
        f32x4 along = f32x4_min(f32x4_max(myr_quad_dot(offset, direction), f32x4_splat(0)), f32x4_splat(ray->length));
        f32x4 reach = four.w + ray->margin + along * RAY_SPREAD;
        offset = (myr_quad){.x = offset.x - direction.x * along,
                            .y = offset.y - direction.y * along,
                            .z = offset.z - direction.z * along};
        bits |= (uint64_t)i32x4_bits((myr_quad_dot(offset, offset) <= reach * reach) & ~(i32x4)four.w) << first;
    }
    return bits;
}

uint64_t myr_cull_spheres(const myr_volume *volume, const float *spheres, size_t count) {
    size_t whole = count / 4 * 4;
    uint64_t bits =
        volume->kind == MYR_VOLUME_RAY ? cull_by_ray(volume, spheres, whole) : cull_by_convex(volume, spheres, whole);
    return whole < count ? bits | myr_cull_spheres_scalar(volume, spheres + whole * 4, count - whole) << whole : bits;
}

/* Boxes are tested a little large, so that rounding never rejects one whose sphere would pass. */
static const float BOX_SLACK = 1e-6F;

static inline f32x4 magnitude_of(const myr_box_quad *boxes) {
    f32x4 sum = f32x4_splat(0);
    for (int axis = 0; axis < 3; axis++) sum += f32x4_max(-f32x4_load(boxes->min[axis]), f32x4_load(boxes->max[axis]));
    return sum;
}

myr_box_test myr_box_test_of(const myr_volume *volume) {
    myr_box_test test = {.volume = volume};
    if (volume->kind == MYR_VOLUME_RAY) {
        for (int axis = 0; axis < 3; axis++)
            test.inverse_direction[axis] = glm_clamp(1 / volume->direction[axis], -FLT_MAX, FLT_MAX);
    } else {
        for (int i = 0; i < MYR_VOLUME_PLANES; i++) test.shortfalls[i] = 1 - glm_vec3_norm((float *)volume->planes[i]);
    }
    return test;
}

static myr_box_verdict boxes_by_convex(const myr_box_test *test, uint32_t planes, const myr_box_quad *boxes) {
    f32x4 slack = magnitude_of(boxes) * BOX_SLACK;
    f32x4 largest_radius = (f32x4_load(boxes->max[0]) - f32x4_load(boxes->min[0])) * 0.5F;
    i32x4 outside = {0};
    uint32_t cutting = 0;
    MYR_EACH_PLANE(i, planes) {
        const float *plane = test->volume->planes[i];
        f32x4 most = f32x4_splat(plane[3]), least = most;
        for (int axis = 0; axis < 3; axis++) {
            f32x4 low = f32x4_load(boxes->min[axis]) * plane[axis], high = f32x4_load(boxes->max[axis]) * plane[axis];
            most += f32x4_max(low, high);
            least += f32x4_min(low, high);
        }
        /* A normal shorter than 1 stands for spheres larger than the boxes were fitted to. */
        outside |= most + largest_radius * test->shortfalls[i] < -slack;
        cutting |= i32x4_bits(~(least > slack)) << (i * 4);
    }
    return (myr_box_verdict){i32x4_bits(~outside), cutting};
}

static myr_box_verdict boxes_by_ray(const myr_box_test *test, const myr_box_quad *boxes) {
    const myr_volume *ray = test->volume;
    f32x4 slack = magnitude_of(boxes) * (BOX_SLACK + RAY_SPREAD) + 2 * ray->margin;
    f32x4 enter = f32x4_splat(0), leave = f32x4_splat(ray->length);
    for (int axis = 0; axis < 3; axis++) {
        f32x4 low = (f32x4_load(boxes->min[axis]) - slack - ray->origin[axis]) * test->inverse_direction[axis];
        f32x4 high = (f32x4_load(boxes->max[axis]) + slack - ray->origin[axis]) * test->inverse_direction[axis];
        enter = f32x4_max(enter, f32x4_min(low, high));
        leave = f32x4_min(leave, f32x4_max(low, high));
    }
    return (myr_box_verdict){i32x4_bits(enter <= leave), 0xF};
}

myr_box_verdict myr_cull_boxes(const myr_box_test *test, uint32_t planes, const myr_box_quad *boxes) {
    myr_box_verdict verdict =
        test->volume->kind == MYR_VOLUME_RAY ? boxes_by_ray(test, boxes) : boxes_by_convex(test, planes, boxes);
    verdict.touching &= i32x4_bits(f32x4_load(boxes->min[0]) <= f32x4_load(boxes->max[0]));
    return verdict;
}

bool myr_volume_touches_extent(const myr_volume *volume, const myr_extent *extent) {
    myr_box_test test = myr_box_test_of(volume);
    myr_box_quad boxes = {0};
    myr_box_quad_set(&boxes, 0, extent);
    return myr_cull_boxes(&test, MYR_ALL_PLANES, &boxes).touching & 1;
}
