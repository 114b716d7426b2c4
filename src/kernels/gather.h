/* Copying scattered rows together. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Copies up to 64 rows of `width` floats from `column`, and returns a bit for each that this changed in `to`. Bits
 * are compared, so a NaN equals itself. */
uint64_t myr_gather_rows(const float *column, size_t width, const uint32_t *rows, uint32_t count, float *to);
