#include "slider.h"

#include "pools.h"

myr_status add_slider_model(myr_pool *pool, myr_geometry *geometry, myr_model *model) {
    static const float frames[][MYR_TRANSFORM_FLOATS] = {
        {0, 0, 0, 0, 0, 0, 1, 1, 1, 1},  {0, 0, 0, 0, 0, 0, 1, 1, 1, 1},  {5, 0, 0, 0, 0, 0, 1, 1, 1, 1},
        {10, 0, 0, 0, 0, 0, 1, 1, 1, 1}, {15, 0, 0, 0, 0, 0, 1, 1, 1, 1}, {20, 0, 0, 0, 0, 0, 1, 1, 1, 1},
        {0, 4, 0, 0, 0, 0, 1, 1, 1, 1},  {0, 4, 0, 0, 0, 1, 1, 1, 1, 1},  {0, 0, 7, 0, 0, 0, 1, 1, 1, 1},
    };
    static const myr_clip clips[] = {[SLIDE] = {2, 1, 4}, [TURN] = {1, 6, 1}, [STILL] = {0, 8, 0}};
    const myr_joint joint = {MYR_IDENTITY, MYR_IDENTITY, 0};
    const myr_skeleton_desc bones = {1,      1,     SLIDER_CLIPS, COUNT_OF(frames), &(uint32_t){MYR_NONE},
                                     &joint, clips, *frames};
    const myr_model_desc desc = {.parts = &(myr_part){.geometry = geometry}, .part_count = geometry != NULL};
    const myr_part_extras extras = {.passes = MYR_PASS_COLOR, .is_rigid = true};
    return myr_pool_add_model_with_extras(pool, &desc, &extras, &bones, model);
}

slider create_slider(myr_geometry *geometry) {
    slider s = {.pool = create_pool_with_models()};
    CHECK_OK(add_slider_model(s.pool, geometry, &s.model));
    s.handle = add_instance_of(s.pool, s.model);
    return s;
}

myr_handle add_instance_of(myr_pool *pool, myr_model model) {
    myr_handle handle;
    CHECK_OK(myr_pool_add_with_model(pool, model, NULL, NULL, &handle));
    return handle;
}

myr_status pose_at(myr_pool *pool, myr_handle handle, float x) {
    return myr_pool_set_pose(pool, handle, (float[MYR_TRANSFORM_FLOATS]){x, 0, 0, 0, 0, 0, 1, 1, 1, 1});
}

void check_bone_at(const myr_pool *pool, myr_handle handle, double x, double y, double z) {
    double matrix[16];
    CHECK_OK(myr_pool_get_bone(pool, handle, 0, matrix));
    CHECK_NEAR(matrix[12], x, 1e-4);
    CHECK_NEAR(matrix[13], y, 1e-4);
    CHECK_NEAR(matrix[14], z, 1e-4);
}

uint32_t stored_poses(const myr_pool *pool) {
    const myr_animations *animations = pool->models->animations;
    uint32_t count = 0;
    for (uint32_t i = 0; animations && i < animations->poses.count; i++) count += animations->poses.items[i] != NULL;
    return count;
}
