/* The models of one pool, with what a frame needs to know of them all. */
#pragma once

#include "base/free_ranges.h"
#include "pool/playback_column.h"
#include "spatial/model.h"

typedef struct myr_models {
    myr_model_table table;
    myr_free_ranges *slots;         /* each part has one, and those of a model follow each other */
    MYR_ARRAY(float) part_matrices; /* MYR_AFFINE_FLOATS for each slot up to `slots->end` */
    /* Counts of models. The sphere of an `off_origin` one does not hold its origin, and an `unlimited` one has no
     * max_distance. */
    uint32_t by_distance, with_hysteresis, with_matrices, with_mirrored_parts, off_origin, unlimited;
    double farthest; /* no finite max_distance has been greater */
    myr_list caches; /* copies on GPUs; a copy of the pool starts with none */
} myr_models;

/* myr_pool_add_model, with the `extras` and the `skeleton` of myr_model_create. */
myr_status myr_pool_add_model_with_extras(myr_pool *pool, const myr_model_desc *desc, const myr_part_extras *extras,
                                          const myr_skeleton_desc *skeleton, myr_model *model);

/* Refuses a skeleton that is past the limits or has no room, before the work of sampling its clips. It first frees the
 * poses of removed instances, since they take room. */
myr_status myr_pool_check_skeleton(myr_pool *pool, double bone_count, double joint_count, double frame_count);

typedef struct myr_part_matrices {
    const float *values; /* MYR_AFFINE_FLOATS for each slot */
    uint32_t slot_count;
    myr_range changed; /* slots */
    myr_model last_model;
} myr_part_matrices;

/* For a copy of the part matrices, which is up to date as far as `last_model` of the call before, or else 0. */
myr_part_matrices myr_pool_part_matrices(const myr_pool *pool, myr_model last_model);

/* NULL for a pool without models. */
static inline myr_models *myr_models_of(const myr_pool *pool) {
    return (myr_models *)pool->models;
}

/* The model for a live row's value in the model column. */
static inline const myr_model_data *myr_model_of_value(const myr_pool *pool, float number) {
    return myr_model_table_entry(pool->models, (myr_model)(int32_t)number)->model;
}

/* Of a live row. */
static inline const myr_model_data *myr_model_at(const myr_pool *pool, uint32_t row) {
    return myr_model_of_value(pool, pool->only_block->storage.columns[MYR_COLUMN_MODEL][row]);
}

/* The pose of a live row with that model, which widens its bounds, or NULL. */
static inline const myr_pose *myr_pose_at(const myr_pool *pool, uint32_t row, const myr_model_data *model) {
    return model->skeleton && pool->models->animations->poses.count ? myr_pool_sources(pool, row).pose : NULL;
}

/* Turns the unit sphere under a live row's matrix into that of its model. The radius keeps its sign. */
static inline void myr_fit_sphere_to_model(const myr_pool *pool, uint32_t row, float sphere[4]) {
    const myr_model_data *model = myr_model_at(pool, row);
    const myr_pose *pose = myr_pose_at(pool, row, model);
    const float *own = pose ? pose->sphere : model->sphere, *m = myr_block_matrix(pool->only_block, row);
    for (int axis = 0; axis < 3; axis++) sphere[axis] += m[axis] * own[0] + m[4 + axis] * own[1] + m[8 + axis] * own[2];
    sphere[3] *= own[3];
    if (!isfinite(sphere[0] + sphere[1] + sphere[2] + sphere[3])) sphere[3] = NAN;
}
