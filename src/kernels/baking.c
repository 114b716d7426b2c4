#include "kernels/baking.h"

#include "base/doubles.h"

#include <cglm/vec3.h>

/* Padding, as a share of the bounds' size. Between two frames a limb moves on an arc, which may leave their box. */
static const float BETWEEN_FRAMES = 0.01F, ROUNDING = 1e-5F;

/* Scratch space for one bone. */
typedef struct placed_bone {
    double matrix[16]; /* in the model's space */
    float sphere[4];   /* in its own, around all that follows it or its descendants */
} placed_bone;

static void merge_spheres(float sphere[4], const float other[4]) {
    float distance = glm_vec3_distance(sphere, (float *)other);
    if (other[3] < 0 || (sphere[3] >= 0 && distance + other[3] <= sphere[3])) return;
    if (sphere[3] < 0 || distance + sphere[3] <= other[3]) {
        memcpy(sphere, other, 4 * sizeof *sphere);
        return;
    }
    float radius = (distance + sphere[3] + other[3]) / 2;
    glm_vec3_lerp(sphere, (float *)other, (radius - sphere[3]) / distance, sphere);
    sphere[3] = radius;
}

void myr_bone_add_sphere(myr_bone *bone, const float sphere[4]) {
    merge_spheres(bone->sphere, sphere);
}

static void bake_frame(const myr_skeleton *skeleton, float *frame, placed_bone *placed, myr_extent *box) {
    const myr_bone_transform *transforms = myr_frame_bones(skeleton, frame);
    memcpy(placed[skeleton->bone_count].matrix, (double[16])MYR_IDENTITY, sizeof placed->matrix);
    myr_extent_add(box, &skeleton->bones[skeleton->bone_count].box);
    for (uint32_t i = 0; i < skeleton->bone_count; i++) {
        const myr_bone *bone = &skeleton->bones[i];
        float matrix[16];
        myr_bone_transform_matrix(&transforms[i], placed[i].matrix);
        myr_multiply(placed[bone->parent].matrix, placed[i].matrix, placed[i].matrix);
        myr_narrow(placed[i].matrix, 16, matrix);
        if (bone->box.min[0] <= bone->box.max[0]) myr_enclose_boxes(matrix, 1, &bone->box, box);
    }
    for (uint32_t i = 0; i < skeleton->joint_count; i++) {
        const myr_joint *joint = &skeleton->joints[i];
        double matrix[16];
        myr_multiply(placed[joint->bone].matrix, joint->after, matrix);
        myr_multiply(joint->before, matrix, matrix);
        myr_narrow_to_rows(matrix, frame + (size_t)i * MYR_AFFINE_FLOATS);
    }
}

static void widen_range(myr_bone_range *range, const myr_bone_transform *rest, const myr_bone_transform *transform) {
    for (int i = 0; i < 4; i++) range->turns |= transform->quaternion[i] != rest->quaternion[i];
    for (int i = 0; i < 3; i++) {
        range->positions.min[i] = fminf(range->positions.min[i], transform->position[i]);
        range->positions.max[i] = fmaxf(range->positions.max[i], transform->position[i]);
        range->largest_scale = fmaxf(range->largest_scale, fabsf(transform->scale[i]));
        range->turns |= transform->scale[i] != rest->scale[i];
    }
}

/* A cross-fade passes through rotations that no frame has, so a bone that turns at all may point anywhere. */
static void sweep_sphere(myr_bone_range *range, const myr_bone_transform *rest, float sphere[4]) {
    double matrix[16], center[3] = {0};
    if (range->turns) {
        sphere[3] += glm_vec3_norm(sphere);
    } else {
        myr_bone_transform_matrix(rest, matrix);
        myr_widen(sphere, 3, center);
        myr_transform(matrix, center, 0, center);
    }
    glm_vec3_center(range->positions.min, range->positions.max, sphere);
    sphere[3] = sphere[3] * range->largest_scale + glm_vec3_distance(sphere, range->positions.max);
    for (int i = 0; i < 3; i++) sphere[i] += (float)center[i];
}

/* The sphere around every cross-fade among the skeleton's frames and one more, whose transforms are `further`. It
 * merges each bone's sphere into its parent's, children first. */
static myr_status enclose_blends(const myr_skeleton *skeleton, const myr_bone_transform *further, placed_bone *placed,
                                 float sphere[4]) {
    const myr_bone_transform *rest = myr_skeleton_rest(skeleton).from;
    for (uint32_t i = 0; i <= skeleton->bone_count; i++)
        memcpy(placed[i].sphere, skeleton->bones[i].sphere, sizeof placed->sphere);
    for (uint32_t i = skeleton->bone_count; i-- > 0;) {
        myr_bone_range range = skeleton->bones[i].range;
        if (placed[i].sphere[3] < 0) continue;
        widen_range(&range, &rest[i], &further[i]);
        sweep_sphere(&range, &rest[i], placed[i].sphere);
        merge_spheres(placed[skeleton->bones[i].parent].sphere, placed[i].sphere);
    }
    memcpy(sphere, placed[skeleton->bone_count].sphere, sizeof placed->sphere);
    sphere[3] = sphere[3] < 0 ? 0 : sphere[3] + ROUNDING * (sphere[3] + glm_vec3_norm(sphere));
    return isfinite(sphere[3]) ? MYR_OK : myr_fail(MYR_ERROR_NOT_FINITE, "reach of the bones", sphere[3]);
}

static void pad(myr_extent *box, float share) {
    vec3 size;
    glm_vec3_sub(box->max, box->min, size);
    if (size[0] < 0) return;
    glm_vec3_subs(box->min, share * glm_vec3_max(size), box->min);
    glm_vec3_adds(box->max, share * glm_vec3_max(size), box->max);
}

myr_status myr_skeleton_bake(myr_skeleton *skeleton) {
    const myr_bone_transform *rest = myr_skeleton_rest(skeleton).from;
    placed_bone *placed = myr_alloc(skeleton->bone_count + 1, sizeof *placed);
    if (!placed) return MYR_ERROR_OUT_OF_MEMORY;
    skeleton->box = MYR_EMPTY_EXTENT;
    for (uint32_t number = 0; number < skeleton->frame_count; number++) {
        float *frame = myr_skeleton_frame(skeleton, number);
        bake_frame(skeleton, frame, placed, &skeleton->box);
        for (uint32_t i = 0; i < skeleton->bone_count; i++)
            widen_range(&skeleton->bones[i].range, &rest[i], &myr_frame_bones(skeleton, frame)[i]);
    }
    pad(&skeleton->box, skeleton->clip_count ? BETWEEN_FRAMES : ROUNDING);
    myr_status status = enclose_blends(skeleton, rest, placed, skeleton->sphere);
    myr_release(placed);
    return status;
}

myr_status myr_frame_bake(const myr_skeleton *skeleton, float *frame, myr_extent *box, float sphere[4]) {
    placed_bone *placed = myr_alloc(skeleton->bone_count + 1, sizeof *placed);
    if (!placed) return MYR_ERROR_OUT_OF_MEMORY;
    *box = MYR_EMPTY_EXTENT;
    bake_frame(skeleton, frame, placed, box);
    pad(box, ROUNDING);
    myr_status status = enclose_blends(skeleton, myr_frame_bones(skeleton, frame), placed, sphere);
    merge_spheres(sphere, skeleton->sphere);
    myr_release(placed);
    return status;
}
