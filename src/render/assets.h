/* Geometries and materials on a renderer's GPU. */
#pragma once

#include "render/renderer.h"

/* Each fills in its inputs of `draw`, creating and uploading them if need be. */
myr_status myr_use_geometry(myr_renderer *renderer, myr_geometry *geometry, myr_draw *draw);
myr_status myr_use_map(myr_renderer *renderer, myr_material *material, myr_draw *draw);
/* `variant` has the MYR_VARIANT bits that the material does not decide. */
myr_status myr_use_program(myr_renderer *renderer, myr_material *material, const myr_layout *layout, uint32_t variant,
                           myr_draw *draw);
