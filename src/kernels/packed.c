#include "kernels/packed.h"

#include "base/memory.h"
#include "kernels/simd.h"

enum { MOST_STEPS = 255, QUADS = MYR_PACKED_SPHERES / 4 };

/* In steps. Packing moves each of four values by half a step, which comes to (sqrt(3) + 1) / 2 against a plane. The
 * rest covers rounding, here and in the exact test. */
static const float TOLERANCE = 1.6F;

/* A step is kept well above the rounding error of the box's coordinates. */
static inline float step_of(const myr_extent *box) {
    f32x4 min = {box->min[0], box->min[1], box->min[2]}, max = {box->max[0], box->max[1], box->max[2]};
    f32x4 steps = (max - min) * (1.0F / MOST_STEPS), magnitudes = f32x4_max(-min, max);
    float step = MYR_MAX(MYR_MAX(steps[0], steps[1]), steps[2]);
    return step + (magnitudes[0] + magnitudes[1] + magnitudes[2]) * 1e-5F + 1e-30F;
}

static inline u32x4 to_byte(f32x4 steps) {
    return (u32x4) __builtin_convertvector(f32x4_min(f32x4_max(f32x4_splat(0), steps + 0.5F), f32x4_splat(MOST_STEPS)),
                                           i32x4);
}

static inline f32x4 from_byte(u32x4 words) {
    return __builtin_convertvector((i32x4)(words & MOST_STEPS), f32x4);
}

void myr_pack_spheres(const float *spheres, const myr_extent *box, myr_packed_spheres *packed) {
    float scale = 1 / step_of(box);
    for (size_t i = 0; i < QUADS; i++) {
        myr_quad four = myr_quad_load(spheres + i * 16, 4);
        u32x4 words = to_byte((four.x - box->min[0]) * scale) | to_byte((four.y - box->min[1]) * scale) << 8 |
                      to_byte((four.z - box->min[2]) * scale) << 16 | to_byte(four.w * scale) << 24;
        memcpy(packed->words + i * 4, &words, sizeof words);
    }
}

myr_packed_verdict myr_cull_packed(const myr_volume *convex, uint32_t planes, const myr_extent *box,
                                   const myr_packed_spheres *packed) {
    double scale = 1 / step_of(box);
    uint32_t inside = (1 << MYR_PACKED_SPHERES) - 1, outside = 0;
    MYR_EACH_PLANE(number, planes) {
        const float *plane = convex->planes[number];
        /* In doubles, which cannot overflow. */
        double corner = plane[3];
        for (int axis = 0; axis < 3; axis++) corner += (double)plane[axis] * box->min[axis];
        float offset = (float)(corner * scale);
        for (size_t i = 0; i < QUADS; i++) {
            u32x4 words;
            memcpy(&words, packed->words + i * 4, sizeof words);
            f32x4 depth = from_byte(words) * plane[0] + from_byte(words >> 8) * plane[1] +
                          (from_byte(words >> 16) * plane[2] + from_byte(words >> 24) + offset);
            inside &= ~(i32x4_bits(~(depth > TOLERANCE)) << (i * 4));
            outside |= i32x4_bits(depth < -TOLERANCE) << (i * 4);
        }
    }
    return (myr_packed_verdict){inside, ~(inside | outside) & ((1 << MYR_PACKED_SPHERES) - 1)};
}
