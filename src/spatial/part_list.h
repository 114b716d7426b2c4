/* What a camera sees of a mesh with models, as draws of one part each, by material.
 *
 * A draw is a stretch of entries, one for each instance. An entry is a word with the instance's row. While any model
 * has a part with a matrix or a rigid one, it has a second word: the part's slot, and above that its joint. */
#pragma once

#include "spatial/part_groups.h"

enum { MYR_SLOT_BITS = 21 };

_Static_assert(MYR_MAX_PARTS == 1 << MYR_SLOT_BITS && MYR_MAX_JOINTS <= 1 << (31 - MYR_SLOT_BITS), "both fit an int");

typedef struct myr_part_request {
    myr_view_request view; /* its `blended` is unused */
    uint32_t pass;         /* MYR_PASS_COLOR or MYR_PASS_SHADOW */
    myr_model last_model;  /* those with higher numbers are left out */
    /* For each material number, whether it is blended. With MYR_SORT_INSTANCES those go far to near, across models.
     * Parts with a number past these are left out. */
    const uint8_t *blended;
    uint32_t material_count;
} myr_part_request;

typedef struct myr_part_draw {
    const myr_model_part *part;
    uint32_t first, count; /* of the entries */
    bool mirrored;         /* the instance or the part is, so its triangles wind the other way */
} myr_part_draw;

typedef struct myr_material_draws {
    uint32_t first, count; /* of the draws */
    float center[3];       /* if they are sorted: the mean of their parts' places, in the mesh's space */
} myr_material_draws;

/* Zeroed is empty. It holds until the mesh, its pool or its models next change. */
typedef struct myr_part_list {
    MYR_ARRAY(myr_material_draws) materials;
    MYR_ARRAY(myr_part_draw) draws;
    myr_words words; /* the entries; then, for a shader that knows its draw's number, the first entry of each draw */
    uint32_t entry_count, entry_words;
    uint32_t instance_count;
    uint32_t version;       /* moves each time it is filled */
    uint32_t words_version; /* moves when that changes `words` */

    /* What it was filled from. The stamp in `inputs` is 0 if that must be done again. */
    myr_view_inputs inputs;
    MYR_ARRAY(uint8_t) blended;
    uint32_t pass, subsets_version;
    myr_model last_model;
    bool has_all; /* the camera played no part */

    myr_part_groups groups; /* these two only keep their memory */
    myr_words previous_words;
} myr_part_list;

/* Fills the list again, if anything has changed that it depends on. Without a subset in the request, instances that are
 * in one are left out. The cameras have been checked. A failure leaves it without draws. */
myr_status myr_part_list_update(myr_part_list *list, myr_mesh *mesh, const myr_part_request *request);
void myr_part_list_destroy(myr_part_list *list);
