/* Ordering spheres so that neighbours in the order are neighbours in space. */
#pragma once

#include "kernels/sort.h"

/* Each item's value is the row of a sphere. `spare` has room for `count` items. */
void myr_hilbert_order(myr_keyed *items, myr_keyed *spare, uint32_t count, const float *spheres);
