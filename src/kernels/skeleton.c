#include "kernels/skeleton.h"

#include "base/doubles.h"

_Static_assert(sizeof(myr_bone_transform) == MYR_AFFINE_FLOATS * sizeof(float), "a bone is as long as a joint");

myr_status myr_skeleton_measure(double bone_count, double joint_count, double frame_count, uint32_t *texels) {
    double count = joint_count * MYR_JOINT_TEXELS + frame_count * 3 * (joint_count + bone_count);
    if (bone_count > MYR_MAX_BONES)
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, "number of bones (at most 1024)", bone_count);
    if (joint_count > MYR_MAX_JOINTS)
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, "number of bones, once for each bind pose (at most 1024)", joint_count);
    if (count > MYR_MAX_ANIMATION_TEXELS) return myr_refuse_animation_texels(count);
    *texels = (uint32_t)count;
    return MYR_OK;
}

static float bone_texel(const myr_skeleton *skeleton, uint32_t bone) {
    return bone < skeleton->bone_count ? (float)(3 * (skeleton->joint_count + bone)) : -1;
}

void myr_frame_set_bone(const myr_skeleton *skeleton, float *frame, uint32_t bone, myr_bone_transform transform) {
    transform.parent_texel = bone_texel(skeleton, skeleton->bones[bone].parent);
    myr_frame_bones(skeleton, frame)[bone] = transform;
}

static void fill(myr_skeleton *skeleton, const myr_skeleton_desc *desc) {
    for (uint32_t i = 0; i <= desc->bone_count; i++) {
        uint32_t parent = i < desc->bone_count ? MYR_MIN(desc->parents[i], desc->bone_count) : i;
        skeleton->bones[i] = (myr_bone){parent, {MYR_EMPTY_EXTENT, 0, false}, MYR_EMPTY_EXTENT, {0, 0, 0, -1}};
    }
    float *texels = skeleton->texels.values;
    for (const myr_joint *joint = desc->joints; joint < desc->joints + desc->joint_count; joint++) {
        myr_narrow_to_rows(joint->before, texels);
        myr_narrow_to_rows(joint->after, texels + MYR_AFFINE_FLOATS);
        texels += (size_t)4 * MYR_JOINT_TEXELS;
        memcpy(texels - 4, (float[4]){bone_texel(skeleton, joint->bone)}, 4 * sizeof *texels);
    }
    const float *values = desc->transforms;
    for (uint32_t frame = 0; frame < desc->frame_count; frame++) {
        for (uint32_t bone = 0; bone < desc->bone_count; bone++, values += MYR_TRANSFORM_FLOATS)
            myr_frame_set_bone(skeleton, myr_skeleton_frame(skeleton, frame), bone, myr_bone_transform_read(values));
    }
}

myr_status myr_skeleton_create(const myr_skeleton_desc *desc, myr_skeleton **skeleton) {
    uint32_t texels;
    MYR_TRY(myr_skeleton_measure(desc->bone_count, desc->joint_count, desc->frame_count, &texels));
    myr_skeleton *created = myr_alloc(1, sizeof *created);
    if (!created) return MYR_ERROR_OUT_OF_MEMORY;
    *created = (myr_skeleton){
        .bone_count = desc->bone_count,
        .joint_count = desc->joint_count,
        .clip_count = desc->clip_count,
        .frame_count = desc->frame_count,
        .bones = myr_alloc(desc->bone_count + 1, sizeof(myr_bone)),
        .joints = myr_duplicate(desc->joints, desc->joint_count, sizeof(myr_joint)),
        .clips = myr_duplicate(desc->clips, desc->clip_count, sizeof(myr_clip)),
        .texels = {.values = myr_alloc(texels, 4 * sizeof(float)), .count = texels},
    };
    if (!created->bones || !created->joints || !created->clips || !created->texels.values) {
        myr_skeleton_release(created);
        return MYR_ERROR_OUT_OF_MEMORY;
    }
    fill(created, desc);
    *skeleton = created;
    return MYR_OK;
}

void myr_skeleton_release(myr_skeleton *skeleton) {
    if (skeleton && !myr_is_shared(skeleton)) {
        myr_release(skeleton->bones);
        myr_release(skeleton->joints);
        myr_release(skeleton->clips);
        myr_release(skeleton->texels.values);
    }
    myr_release(skeleton);
}

myr_sample myr_skeleton_sample(const myr_skeleton *skeleton, uint32_t clip, double time) {
    const myr_clip *played = &skeleton->clips[clip];
    double place = played->intervals ? time / played->duration * played->intervals : 0;
    uint32_t from = (uint32_t)place, to = MYR_MIN(from + 1, played->intervals);
    return (myr_sample){myr_frame_bones(skeleton, myr_skeleton_frame(skeleton, played->first_frame + from)),
                        myr_frame_bones(skeleton, myr_skeleton_frame(skeleton, played->first_frame + to)),
                        (float)(place - from)};
}

void myr_skeleton_bone_matrix(const myr_skeleton *skeleton, const myr_blend *blend, uint32_t bone, double matrix[16]) {
    memcpy(matrix, (double[16])MYR_IDENTITY, 16 * sizeof *matrix);
    for (; bone < skeleton->bone_count; bone = skeleton->bones[bone].parent) {
        myr_bone_transform transform = myr_blend_bone(blend, bone);
        double local[16];
        myr_bone_transform_matrix(&transform, local);
        myr_multiply(local, matrix, matrix);
    }
}
