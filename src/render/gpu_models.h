/* A mesh's models on one GPU: their geometries, and the matrices of their parts. Only a frame writes to it, so a pick
 * can replay the last one after models have been removed. */
#pragma once

#include "render/geometry_buffers.h"
#include "render/gpu_mesh.h"

typedef struct myr_gpu_models {
    myr_cache cache;
    myr_gpu *gpu;
    myr_geometry_buffers geometries;
    myr_words first_indices; /* of the geometry of the part in each slot */
    myr_resource *matrices;  /* by slot; NULL while no part has one */
    uint32_t material_count; /* every part's number is below it */
    uint32_t version;        /* moves with all of those */
    myr_list progress;       /* what has been uploaded of the pool's present table of models */
    myr_list part_draws;
} myr_gpu_models;

/* Finds or creates it, frees the space of the models that have gone, and uploads those that are new. */
myr_status myr_gpu_models_update(myr_gpu_mesh *gpu_mesh, myr_mesh *mesh, myr_gpu_models **gpu_models);
