/* Reading a target back. */
#pragma once

#include "gpu/gpu.h"

/* Reads a target, which may be NULL, as tightly packed RGBA. */
void myr_read_target(myr_resource *target, myr_pixels_callback callback, void *user);
