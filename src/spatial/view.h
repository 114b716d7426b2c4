/* What one camera sees of a mesh, in drawing order. A view owns all that depends on its camera, and a mesh keeps
 * those of its last few cameras. */
#pragma once

#include "spatial/mesh.h"

enum { MYR_MAX_VIEWS = 4 };

/* Instances of one block and one level, drawn one after another. */
typedef struct myr_run {
    myr_block *block;
    uint32_t level;
    uint32_t first, count; /* in the view's rows if it is listed; otherwise all of the block */
} myr_run;

typedef struct myr_view_inputs {
    myr_camera camera;
    double world[16];
    myr_viewer viewer;
    uint64_t stamp;
    uint32_t flags, blended;
    uint32_t subset_version, padding; /* both zero in a view of the whole mesh */
} myr_view_inputs;

typedef struct myr_view {
    myr_cache cache;
    myr_view_inputs inputs; /* what it was last computed from */
    uint32_t version;       /* moves each time it is computed */
    bool listed;            /* instances are culled, sorted or given levels one by one */
    myr_words rows;
    MYR_ARRAY(myr_run) runs;
    myr_list level_history;   /* tags on the blocks: each instance's last level, with this camera as the viewer */
    myr_list *viewer_history; /* that of the camera whose distance decided its levels */
    myr_list caches;          /* copies on GPUs */
} myr_view;

/* The camera's own among `views`, which are the mesh's or a subset's; or else a new one, or else the one longest
 * unused. NULL when memory is exhausted. */
myr_view *myr_mesh_claim_view(myr_mesh *mesh, myr_list *views, uint32_t camera_id);
