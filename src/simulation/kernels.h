/* A simulation's life, and its compute passes. */
#pragma once

#include "simulation/state.h"

myr_status myr_simulation_create(myr_gpu_instances *instances);
/* Runs the kernels whose bits are set, in their order. `job` lacks only what the storage tells. */
void myr_simulation_run(myr_simulation *simulation, uint32_t kernels, myr_job job);
