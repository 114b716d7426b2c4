#include "animation/transforms.h"

#include <math.h>
#include <string.h>

static double dot4(const float a[4], const float b[4]) {
    return (double)a[0] * b[0] + (double)a[1] * b[1] + (double)a[2] * b[2] + (double)a[3] * b[3];
}

/* three.js takes a quaternion of no length for no rotation. */
static void normalize(float quaternion[4]) {
    double length = sqrt(dot4(quaternion, quaternion));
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

/* The rotation takes the shorter way, at an even speed, as in AnimationMixer. */
static myr_bone_transform mix(myr_bone_transform from, const myr_bone_transform *to, double share) {
    double cosine = dot4(from.quaternion, to->quaternion), angle = acos(fmin(fabs(cosine), 1));
    bool is_small = angle < 0.03;
    double of_from = is_small ? 1 - share : sin((1 - share) * angle);
    double of_to = copysign(is_small ? share : sin(share * angle), cosine);
    for (int i = 0; i < 3; i++) {
        from.position[i] = (float)(from.position[i] * (1 - share) + to->position[i] * share);
        from.scale[i] = (float)(from.scale[i] * (1 - share) + to->scale[i] * share);
    }
    for (int i = 0; i < 4; i++) from.quaternion[i] = (float)(from.quaternion[i] * of_from + to->quaternion[i] * of_to);
    normalize(from.quaternion);
    return from;
}

static myr_bone_transform sample_bone(const myr_sample *sample, uint32_t bone) {
    return mix(sample->from[bone], &sample->to[bone], sample->share);
}

myr_bone_transform myr_blend_bone(const myr_blend *blend, uint32_t bone) {
    myr_bone_transform current = sample_bone(&blend->current, bone);
    return blend->weight < 1 ? mix(sample_bone(&blend->previous, bone), &current, blend->weight) : current;
}
