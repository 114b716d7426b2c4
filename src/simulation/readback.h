/* Reading the count, and with it the instances if they are asked for. */
#pragma once

#include "simulation/state.h"

/* Asks for the count, unless one is on its way. */
void myr_simulation_recount(myr_simulation *simulation);
/* On failure the callback is not called. */
myr_status myr_simulation_read(myr_simulation *simulation, myr_instances_callback callback, void *user);
