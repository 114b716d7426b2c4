#pragma once

#include "gpu/gpu.h"

/* As `Draw` in draw.glsl and `MyrDraw` in draw.wgsl. */
typedef struct myr_uniforms {
    float model_view[16], projection[16];
    float color[4];
    float ambient[3], alpha_test;
    float directional[3], opaque;
    float light_direction[3], vertex_colors;
    uint32_t color_start, opacity_start, visible_start, buffer_rows; /* starts are UINT32_MAX if absent */
    uint32_t first, listed;       /* `listed` is the words of an entry of the list, or 0 without one */
    uint32_t side, first_pick_id; /* the id is 0 unless picking */
    float pick_scale[2], pick_offset[2];
    uint32_t linear; /* the output is not encoded as sRGB */
    uint32_t unused[3];
} myr_uniforms;

enum { MYR_UNIFORM_WORDS = sizeof(myr_uniforms) / sizeof(uint32_t) };

_Static_assert(sizeof(myr_uniforms) == MYR_UNIFORM_BYTES, "each draw has one uniform block");
