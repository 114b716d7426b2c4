/* The instances that a view shows of a mesh with models, grouped by what they are drawn with. */
#pragma once

#include "spatial/culling.h"

/* Instances of one model at one level, all mirrored or none. */
typedef struct myr_part_group {
    const myr_model_data *model;
    uint32_t level;
    uint32_t first, count; /* among the rows */
} myr_part_group;

/* Zeroed is empty. */
typedef struct myr_part_groups {
    MYR_ARRAY(myr_part_group) array; /* two for each slot, of which most may be empty; the odd ones are mirrored */
    myr_words rows;                  /* each group's in storage order */
} myr_part_groups;

/* Chooses the levels, and leaves out instances that are too far away, those in `excluded`, which may be NULL, and those
 * of models whose numbers are above `last_model`. */
myr_status myr_part_groups_fill(myr_part_groups *groups, myr_mesh *mesh, const myr_view *view,
                                const myr_bitset *excluded, myr_model last_model);
void myr_part_groups_destroy(myr_part_groups *groups);
