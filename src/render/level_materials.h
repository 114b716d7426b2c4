/* The materials that levels of detail have of their own. Each such link goes with its material or with its level. */
#pragma once

#include "render/material.h"

/* The material that draws a level of the item. */
myr_material *myr_material_of_level(myr_render_item item, uint32_t level);
/* Whether any level of the item has a material that is blended, or with false one that is not. */
bool myr_item_has_level_material(myr_render_item item, bool blended);
