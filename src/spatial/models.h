/* The models of one pool, with what a frame needs to know of them all. */
#pragma once

#include "base/free_ranges.h"
#include "pool/pool.h"
#include "spatial/model.h"

/* The three rows of an affine matrix, which is how shaders are given one. */
enum { MYR_AFFINE_FLOATS = 12 };

typedef struct myr_models {
    myr_model_table table;
    myr_free_ranges *slots;         /* each part has one, and those of a model follow each other */
    MYR_ARRAY(float) part_matrices; /* MYR_AFFINE_FLOATS for each slot up to `slots->end` */
    /* How many models are so. `off_origin`: its sphere does not hold its origin; `unlimited`: it has no max_distance.
     */
    uint32_t by_distance, with_hysteresis, with_matrices, with_mirrored_parts, off_origin, unlimited;
    double farthest; /* no finite max_distance has been greater */
    myr_list caches; /* copies on GPUs; a copy of the pool starts with none */
} myr_models;

/* myr_pool_add_model, with the `extras` of myr_model_create. */
myr_status myr_pool_add_model_with_extras(myr_pool *pool, const myr_model_desc *desc, const myr_part_extras *extras,
                                          myr_model *model);

typedef struct myr_part_matrices {
    const float *values; /* MYR_AFFINE_FLOATS for each slot */
    uint32_t slot_count;
    myr_range changed; /* slots */
    myr_model last_model;
} myr_part_matrices;

/* For a copy of the part matrices, which is up to date as far as `last_model` of the call before, or else 0. */
myr_part_matrices myr_pool_part_matrices(const myr_pool *pool, myr_model last_model);
void myr_affine_rows(const float matrix[16], float rows[MYR_AFFINE_FLOATS]);

/* NULL for a pool without models. */
static inline myr_models *myr_models_of(const myr_pool *pool) {
    return (myr_models *)pool->models;
}

/* By a live row's value in the model column. */
static inline const myr_model_data *myr_model_of_value(const myr_pool *pool, float number) {
    return myr_model_table_entry(pool->models, (myr_model)(int32_t)number)->model;
}

/* Of a live row. */
static inline const myr_model_data *myr_model_at(const myr_pool *pool, uint32_t row) {
    return myr_model_of_value(pool, pool->only_block->storage.columns[MYR_COLUMN_MODEL][row]);
}

/* Turns the unit sphere under a live row's matrix into that of its model. The radius keeps its sign. */
static inline void myr_fit_sphere_to_model(const myr_pool *pool, uint32_t row, float sphere[4]) {
    const float *own = myr_model_at(pool, row)->sphere, *m = myr_block_matrix(pool->only_block, row);
    for (int axis = 0; axis < 3; axis++) sphere[axis] += m[axis] * own[0] + m[4 + axis] * own[1] + m[8 + axis] * own[2];
    sphere[3] *= own[3];
    if (!isfinite(sphere[0] + sphere[1] + sphere[2] + sphere[3])) sphere[3] = NAN;
}
