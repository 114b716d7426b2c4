/* A part list as the arrays of instanced multi-draws, for a renderer that keeps the geometries in shared buffers. */
#pragma once

#include "spatial/part_list.h"

typedef struct myr_multi_draw myr_multi_draw;

/* The draws of one material. The pointers last until the next update. */
typedef struct myr_multi_draw_call {
    uint32_t draw_count;
    /* Each has an item for each draw. Offsets are in bytes. */
    const uint32_t *index_counts, *index_offsets, *instance_counts, *first_entries;
    double index_total; /* over all instances */
    float center[3];    /* as in myr_material_draws */
    /* These are of the whole list. `first_entries` lies among its words. */
    const uint32_t *words;
    uint32_t word_count, entry_count, entry_words, words_version;
} myr_multi_draw_call;

myr_status myr_multi_draw_create(myr_multi_draw **draws);
void myr_multi_draw_destroy(myr_multi_draw *draws);
/* Indices have 32 bits, and are where each part's `first_index` says. For each of the request's materials,
 * `mirror_offsets` says how many indices further on the same triangles wind the other way. The cameras are checked. */
myr_status myr_multi_draw_update(myr_multi_draw *draws, myr_mesh *mesh, const myr_part_request *request,
                                 const uint32_t *mirror_offsets);
/* Has no draws after an update that failed. */
myr_multi_draw_call myr_multi_draw_of(const myr_multi_draw *draws, uint32_t material);
