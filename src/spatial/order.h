/* Levels of detail and depth order for the instances in a view.
 *
 * Opaque instances are gathered by level and block, for the fewest draws, and go near to far within each.
 * Blended ones go far to near across all blocks, a level at a time from the farthest: two instances that overlap
 * on screen lie along one ray, where order by level agrees with order by depth. */
#pragma once

#include "spatial/view.h"

/* Gives a listed view, which holds a run for each block, its levels and its order. */
myr_status myr_view_order(myr_view *view, myr_mesh *mesh);
