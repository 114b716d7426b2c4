/* The materials that the parts of a mesh's models have, by number. Each link goes with its material or its mesh. */
#pragma once

#include "render/material.h"

/* The material that draws the item's parts with that material number. */
myr_material *myr_material_of_parts(myr_render_item item, uint32_t number);
/* Whether the item's own material is blended, or any that its parts were given. */
bool myr_item_has_blended_parts(myr_render_item item);
