/* A view of a mesh with models as one draw for each material, with the list that the shaders find instances in.
 *
 * For WGSL, the list is the entries of the part list, and a subdraw's first instance is its first entry.
 *
 * WebGL2 has no first instance. Its list starts with a header for each subdraw, as long as an entry: a word that says
 * where the rows are, and the slot if entries have one. The rows follow the headers, and that word is twice the place
 * of the first. A lone row is in the word itself, doubled and with 1 added, so that no part costs over eight bytes. */
#pragma once

#include "gpu/diffed_buffer.h"
#include "render/gpu_models.h"
#include "spatial/part_list.h"

typedef struct myr_material_draw {
    uint32_t material;
    uint32_t first; /* among the subdraws of all materials */
    bool has_mirrored;
    myr_subdraws subdraws;
} myr_material_draw;

typedef struct myr_part_draws {
    myr_cache cache;
    myr_part_list parts;
    MYR_ARRAY(myr_material_draw) array; /* blended ones far to near if the mesh is sorted, and otherwise by number */
    myr_words arguments;                /* the arrays of the subdraws */
    myr_diffed_buffer list;             /* all that a moving camera uploads */
    MYR_ARRAY(uint8_t) blended;         /* by material number */
    uint32_t parts_version, models_version;
} myr_part_draws;

/* Finds the draws of the item's view, or computes them and uploads their list. */
myr_status myr_part_draws_update(myr_gpu_models *gpu_models, myr_render_item item, myr_view *view,
                                 const myr_view_request *request, myr_part_draws **draws);
