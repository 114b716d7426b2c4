/* Textures. Mipmaps are made here, so that both backends sample the same texels. */
#pragma once

#include "gpu/gpu.h"

myr_status myr_image_create(myr_image *image, const myr_material_desc *desc);
float myr_srgb_from_linear(float value);
