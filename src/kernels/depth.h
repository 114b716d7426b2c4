/* Keys for sorting spheres by depth. */
#pragma once

#include "kernels/sort.h"

#include <stddef.h>

/* Gives each row an item with the row as its value. The key is that of dot(plane.xyz, centre) + plane.w, worked out in
 * doubles. */
void myr_key_by_depth(const float *spheres, const uint32_t *rows, size_t count, const double plane[4],
                      myr_keyed *items);
