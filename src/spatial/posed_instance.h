/* An instance's parts in the pose that it has now, for rays and exact queries. */
#pragma once

#include "spatial/models.h"

typedef struct myr_posed_instance {
    myr_pose *pose; /* NULL unless its model has a skeleton; the rest is then unused */
    myr_model_part part;
    double matrix[16];
    /* The last skinned geometry, and a copy in which the vertices of `moved` are posed. */
    const myr_geometry *source;
    myr_geometry skinned;
    myr_bitset moved;
} myr_posed_instance;

myr_status myr_posed_instance_create(myr_posed_instance *posed, const myr_pool *pool, uint32_t row);
void myr_posed_instance_destroy(myr_posed_instance *posed);
/* Replaces `part` by one that stands still in that pose, and lasts until the next call. */
myr_status myr_posed_instance_place(myr_posed_instance *posed, const myr_model_part **part);
