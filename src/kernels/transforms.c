#include "kernels/transforms.h"

#include <math.h>
#include <string.h>

/* The cosine of 0.014 radians, over which a straight line errs by less than a float does. */
static const double NEARLY_PARALLEL = 0.9999;

static double dot4(const float a[4], const float b[4]) {
    return (double)a[0] * b[0] + (double)a[1] * b[1] + (double)a[2] * b[2] + (double)a[3] * b[3];
}

/* three.js takes a quaternion of no length for no rotation. */
static void normalize(float quaternion[4]) {
    double length = sqrt(dot4(quaternion, quaternion));
    /* One that was saved must load as the same bits. */
    if (fabs(length - 1) < 1e-7) return;
    for (int i = 0; i < 4; i++) quaternion[i] = length > 0 ? (float)(quaternion[i] / length) : (float)(i == 3);
}

myr_bone_transform myr_bone_transform_read(const float values[MYR_TRANSFORM_FLOATS]) {
    myr_bone_transform transform = {0};
    memcpy(transform.position, values, sizeof transform.position);
    memcpy(transform.quaternion, values + 3, sizeof transform.quaternion);
    memcpy(transform.scale, values + 7, sizeof transform.scale);
    normalize(transform.quaternion);
    return transform;
}

void myr_bone_transform_write(const myr_bone_transform *transform, float values[MYR_TRANSFORM_FLOATS]) {
    memcpy(values, transform->position, sizeof transform->position);
    memcpy(values + 3, transform->quaternion, sizeof transform->quaternion);
    memcpy(values + 7, transform->scale, sizeof transform->scale);
}

void myr_bone_transform_matrix(const myr_bone_transform *transform, double matrix[16]) {
    const float *q = transform->quaternion;
    double x = q[0], y = q[1], z = q[2], w = q[3];
    double axes[3][3] = {{1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
                         {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)},
                         {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)}};
    for (int column = 0; column < 3; column++) {
        for (int row = 0; row < 3; row++) matrix[4 * column + row] = axes[column][row] * transform->scale[column];
        matrix[4 * column + 3] = 0;
        matrix[12 + column] = transform->position[column];
    }
    matrix[15] = 1;
}

static void lerp(const float *from, const float *to, double share, int count, float *out) {
    for (int i = 0; i < count; i++) out[i] = (float)(from[i] * (1 - share) + to[i] * share);
}

/* Takes the shorter way at an even speed, as AnimationMixer does. It halves the arc until a straight line will do,
 * since the C library's sine would add 4 kB to every download. */
static void slerp(float from[4], float to[4], double share) {
    if (dot4(from, to) < 0) {
        for (int i = 0; i < 4; i++) to[i] = -to[i];
    }
    while (dot4(from, to) < NEARLY_PARALLEL) {
        bool in_first_half = share < 0.5;
        float *middle = in_first_half ? to : from;
        lerp(from, to, 0.5, 4, middle);
        normalize(middle);
        share = 2 * share - !in_first_half;
    }
    lerp(from, to, share, 4, from);
    normalize(from);
}

static myr_bone_transform mix(myr_bone_transform from, myr_bone_transform to, double share) {
    lerp(from.position, to.position, share, 3, from.position);
    lerp(from.scale, to.scale, share, 3, from.scale);
    slerp(from.quaternion, to.quaternion, share);
    return from;
}

static myr_bone_transform sample_bone(const myr_sample *sample, uint32_t bone) {
    return mix(sample->from[bone], sample->to[bone], sample->share);
}

myr_bone_transform myr_blend_bone(const myr_blend *blend, uint32_t bone) {
    myr_bone_transform current = sample_bone(&blend->current, bone);
    return blend->weight < 1 ? mix(sample_bone(&blend->previous, bone), current, blend->weight) : current;
}
