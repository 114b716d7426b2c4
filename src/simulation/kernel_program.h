#pragma once

#include "render/program.h"

/* Compiles WGSL followed by two snippets of whole functions: spawn and update. */
myr_status myr_program_of_kernels(myr_gpu *gpu, const char *shader, char *const snippets[2], myr_program **program);
