/* Growth. WebGPU tells of exhausted memory only later, and until then voids all work on the buffers that it refused.
 * So the old storage is kept until the new is confirmed, and taken back with its instances if it is not. */
#pragma once

#include "simulation/state.h"

/* The most instances that the device can hold, and the name of the limit that decides it. */
uint32_t myr_most_instances(const myr_gpu *gpu, const char **limit);
/* Makes the capacity at least `capacity`, and room for `arrivals` more instances, as far as the ceiling allows. */
myr_status myr_simulation_make_room(myr_simulation *simulation, uint32_t capacity, uint32_t arrivals);
void myr_simulation_release_storage(myr_simulation *simulation);
