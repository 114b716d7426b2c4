/* A prepared frame: draws that need nothing more from the meshes. The last is kept, to be replayed. */
#pragma once

#include "render/pick_table.h"
#include "render/uniforms.h"

typedef struct myr_frame {
    uint32_t number;
    uint32_t width, height;    /* 0 unless it has been drawn */
    bool reversed;             /* its depth falls with distance */
    float clear[4];            /* transparent if it did not clear */
    MYR_ARRAY(myr_draw) draws; /* each holds a reference to its resources */
    MYR_ARRAY(myr_uniforms) uniforms;
    myr_words first_pick_ids; /* by draw */
    myr_pick_table *picks;
} myr_frame;

/* Drops what the frame refers to, and keeps its arrays for the next. */
void myr_frame_reset(myr_frame *frame);
void myr_frame_destroy(myr_frame *frame);
myr_status myr_frame_append(myr_frame *frame, const myr_draw *draw, const myr_uniforms *uniforms,
                            uint32_t first_pick_id);
