#include "kernels/pose.h"

#include "kernels/baking.h"

static myr_pose *allocate(myr_skeleton *skeleton) {
    uint32_t count = myr_frame_texel_count(skeleton);
    myr_pose *pose = myr_alloc_zeroed(1, sizeof *pose);
    if (!pose) return NULL;
    pose->skeleton = myr_retain(skeleton);
    pose->texels = (myr_texels){.values = myr_alloc(count, 4 * sizeof(float)), .count = count};
    if (pose->texels.values) return pose;
    myr_pose_release(pose);
    return NULL;
}

static myr_status finish(myr_pose *created, myr_status status, myr_pose **pose) {
    if (status == MYR_OK)
        status = myr_frame_bake(created->skeleton, created->texels.values, &created->box, created->sphere);
    if (status == MYR_OK) {
        *pose = created;
    } else {
        myr_pose_release(created);
    }
    return status;
}

myr_status myr_pose_create(myr_skeleton *skeleton, const void *transforms, myr_pose **pose) {
    myr_pose *created = allocate(skeleton);
    if (!created) return MYR_ERROR_OUT_OF_MEMORY;
    myr_status status = MYR_OK;
    for (uint32_t bone = 0; bone < skeleton->bone_count && status == MYR_OK; bone++) {
        float values[MYR_TRANSFORM_FLOATS];
        memcpy(values, (const char *)transforms + bone * sizeof values, sizeof values);
        status = myr_check_floats("a bone's transform in the pose", values, MYR_TRANSFORM_FLOATS);
        myr_frame_set_bone(skeleton, created->texels.values, bone, myr_bone_transform_read(values));
    }
    return finish(created, status, pose);
}

myr_status myr_pose_of_blend(myr_skeleton *skeleton, const myr_blend *blend, myr_pose **pose) {
    myr_pose *created = allocate(skeleton);
    if (!created) return MYR_ERROR_OUT_OF_MEMORY;
    for (uint32_t bone = 0; bone < skeleton->bone_count; bone++)
        myr_frame_set_bone(skeleton, created->texels.values, bone, myr_blend_bone(blend, bone));
    return finish(created, MYR_OK, pose);
}

void myr_pose_release(myr_pose *pose) {
    if (pose && !myr_is_shared(pose)) {
        myr_skeleton_release(pose->skeleton);
        myr_release(pose->texels.values);
    }
    myr_release(pose);
}

void myr_pose_write_transforms(const myr_pose *pose, void *transforms) {
    for (uint32_t bone = 0; bone < pose->skeleton->bone_count; bone++) {
        float values[MYR_TRANSFORM_FLOATS];
        myr_bone_transform_write(&myr_frame_bones(pose->skeleton, pose->texels.values)[bone], values);
        memcpy((char *)transforms + bone * sizeof values, values, sizeof values);
    }
}
