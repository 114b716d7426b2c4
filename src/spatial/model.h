/* A model: parts in levels of detail, with their bounds. It never changes, so copies of a pool share it. */
#pragma once

#include "kernels/skeleton.h"
#include "spatial/geometry.h"

enum { MYR_PASS_COLOR = 1, MYR_PASS_SHADOW = 2 };

/* What the three.js entry knows of a part beyond a myr_part. */
typedef struct myr_part_extras {
    uint32_t passes;      /* those that draw it */
    uint32_t first_index; /* where its geometry's indices start in a shared buffer */
    bool is_rigid;        /* it follows `joint` as a whole, and its matrix is relative to that */
    uint32_t joint;
} myr_part_extras;

typedef struct myr_model_part {
    myr_geometry *geometry;
    const double *matrix; /* NULL for the identity */
    myr_range triangles;
    uint32_t material;
    uint32_t passes, first_index;
    uint32_t joint;
    uint32_t slot;   /* its number among the parts of all the pool's models */
    float center[3]; /* of its geometry's sphere, in the model's space */
    bool mirrored, is_rigid;
} myr_model_part;

typedef struct myr_parts {
    const myr_model_part *first, *end;
} myr_parts;

/* Reference-counted. What every frame reads comes first. */
typedef struct myr_model_data {
    uint32_t first_slot, level_count;
    bool by_distance; /* it has levels or a `max_distance` */
    bool has_hysteresis, has_matrices, has_mirrored_parts;
    myr_model number;
    myr_skeleton *skeleton; /* or NULL */
    double max_distance;
    float sphere[4]; /* around all parts */
    myr_extent box;  /* around those that are seen; empty if none is */
    uint32_t part_count;
    uint32_t level_starts[MYR_MAX_LEVELS + 1]; /* among the parts */
    myr_level *levels;                         /* without geometries */
    myr_model_part *parts;
    double *matrices;
} myr_model_data;

/* `extras` is NULL, or has an item for each part. Rigid and skinned parts need a `skeleton`, which is otherwise NULL.
 * The number and the slots are left to the caller. */
myr_status myr_model_create(const myr_model_desc *desc, const myr_part_extras *extras,
                            const myr_skeleton_desc *skeleton, myr_model_data **model);
/* Drops one reference. Accepts NULL. */
void myr_model_release(myr_model_data *model);

static inline myr_parts myr_parts_of_level(const myr_model_data *model, uint32_t level) {
    return (myr_parts){model->parts + model->level_starts[level], model->parts + model->level_starts[level + 1]};
}
