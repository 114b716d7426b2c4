/* GPU storage for a number of instances. The matrices have one buffer. The other columns share a
 * second, one after another and the custom attributes first, which keeps within any GPU's binding limits. */
#pragma once

#include "gpu/resources.h"
#include "pool/layout.h"

/* Reference-counted: chunks that are sorted together share one. */
typedef struct myr_instance_buffers {
    myr_resource *matrices, *extras;
    uint32_t rows;
    myr_columns columns;
    uint32_t starts[MYR_COLUMN_COUNT]; /* in words, in the column's buffer; UINT32_MAX if absent */
    uint32_t frame, first_pick_id;     /* given anew in each frame that draws it */
} myr_instance_buffers;

static inline myr_columns myr_drawn_columns(const myr_layout *layout) {
    return layout->in_use & layout->uploaded;
}

/* The same whichever optional columns are in use. */
uint32_t myr_instance_buffers_max_rows(const myr_gpu *gpu, const myr_layout *layout);
myr_status myr_instance_buffers_create(myr_gpu *gpu, const myr_layout *layout, uint32_t rows,
                                       myr_instance_buffers **buffers);
void myr_instance_buffers_release(myr_instance_buffers *buffers);
void myr_instance_buffers_write(myr_instance_buffers *buffers, const myr_layout *layout, uint32_t column, uint32_t row,
                                uint32_t count, const float *values);
/* Copies the columns that `from` has. */
void myr_instance_buffers_copy(const myr_instance_buffers *from, uint32_t from_row, myr_instance_buffers *to,
                               uint32_t to_row, uint32_t count, const myr_layout *layout);
