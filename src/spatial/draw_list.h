/* Instances as whole columns, from row 0 to a count, for renderers that draw no list of indices. */
#pragma once

#include "spatial/subsets.h"

enum { MYR_MAX_CAMERAS = 256 };

typedef struct myr_drawn_column {
    float *values;
    uint32_t capacity, width;
    bool owned; /* otherwise the values are the block's own */
    myr_bitset changed;
} myr_drawn_column;

struct myr_draw_list {
    myr_mesh *mesh;
    myr_columns wanted, present; /* those asked for, and those of them that the last update found in use */
    uint32_t count;
    uint32_t version;
    myr_drawn_column columns[MYR_COLUMN_COUNT];
    myr_words indices;
    /* What the last gathering went by. The stamp is 0 if it must be done again. */
    myr_view_inputs inputs;
    uint32_t level, min_capacity;
    uint32_t subsets_version; /* of the mesh, if its subsets were left out; otherwise 0 */
    /* Of a mirror: one feed, or none once its block is gone, and the rows that it left to subsets. */
    myr_list feeds;
    myr_bitset subset_rows;
};

/* Gives the list a zeroed column of its own, with every row marked as changed. */
myr_status myr_draw_list_allocate(myr_draw_list *list, uint32_t column, uint32_t capacity);
/* myr_draw_list_gather for the instances of `subset`, or with NULL for those that are in none. */
myr_status myr_draw_list_gather_part(myr_draw_list *list, const myr_gather_desc *desc, myr_subset *subset);
/* Moves whenever a gathering may have changed the list's indices. */
uint32_t myr_draw_list_version(const myr_draw_list *list);
