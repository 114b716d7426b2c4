#include "kernels/gather.h"

#include "base/memory.h"
#include "kernels/simd.h"

/* Copies a row, and returns whether that changed it. */
static inline bool overwrite(float *to, const float *from, size_t width) {
    uint32_t difference = 0;
    for (size_t i = 0; i < width; i++) {
        uint32_t before, after;
        memcpy(&before, to + i, sizeof before);
        memcpy(&after, from + i, sizeof after);
        memcpy(to + i, &after, sizeof after);
        difference |= before ^ after;
    }
    return difference;
}

static inline bool overwrite_matrix(float *to, const float *from) {
    f32x4 a = f32x4_load(from), b = f32x4_load(from + 4), c = f32x4_load(from + 8), d = f32x4_load(from + 12);
    i32x4 difference = ((i32x4)a ^ (i32x4)f32x4_load(to)) | ((i32x4)b ^ (i32x4)f32x4_load(to + 4)) |
                       ((i32x4)c ^ (i32x4)f32x4_load(to + 8)) | ((i32x4)d ^ (i32x4)f32x4_load(to + 12));
    f32x4_store(to, a);
    f32x4_store(to + 4, b);
    f32x4_store(to + 8, c);
    f32x4_store(to + 12, d);
    return i32x4_bits(difference != 0);
}

uint64_t myr_gather_rows(const float *column, size_t width, const uint32_t *rows, uint32_t count, float *to) {
    for (uint32_t i = 0; i < count; i++) {
        myr_prefetch(column + rows[i] * width);
        myr_prefetch(to + i * width);
    }
    uint64_t changed = 0;
    for (uint32_t i = 0; i < count; i++, to += width) {
        const float *from = column + rows[i] * width;
        bool differs = width == 16 ? overwrite_matrix(to, from) : overwrite(to, from, width);
        changed |= (uint64_t)differs << i;
    }
    return changed;
}
