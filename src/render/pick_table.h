/* Which instance each pick id of a frame stands for. */
#pragma once

#include "render/gpu_mesh.h"

/* The pick ids of some of a block's rows, with what it takes to tell later which instances were in them. */
typedef struct myr_pick_range {
    uint32_t first_id, first_row, count;
    uint32_t item;
    uint32_t removals; /* the block's, at the time */
    myr_weak_ref *pool, *block;
    myr_handle *handles; /* NULL if no row had one */
} myr_pick_range;

/* Reference-counted: a pick keeps that of its frame until the GPU answers. */
typedef struct myr_pick_table {
    MYR_ARRAY(myr_pick_range) ranges;
    uint32_t ids_used; /* they start at 1 */
} myr_pick_table;

/* Gives ids to the rows of a block that frame number `frame` draws. `*table` is created if it is NULL. */
myr_status myr_pick_table_add(myr_pick_table **table, uint32_t frame, const myr_gpu_mesh *gpu_mesh,
                              const myr_gpu_block *gpu_block, uint32_t item);
void myr_pick_table_release(myr_pick_table *table);
/* Leaves `item` and `handle` alone for an id that stands for nothing, and `handle` for an instance that has gone. */
myr_status myr_pick_table_resolve(const myr_pick_table *table, uint32_t id, uint32_t *item, myr_handle *handle);
