#include "render/instance_buffers.h"

static const size_t WORD = sizeof(float);

uint32_t myr_instance_buffers_max_rows(const myr_gpu *gpu, const myr_layout *layout) {
    size_t extra_words = 0;
    MYR_EACH_COLUMN(column, layout->uploaded & ~MYR_COLUMN_BIT(MYR_COLUMN_MATRIX))
        extra_words += layout->widths[column];
    size_t rows = gpu->max_matrix_bytes / (MYR_MATRIX_FLOATS * WORD);
    if (extra_words) rows = MYR_MIN(rows, gpu->max_word_bytes / (extra_words * WORD));
    return (uint32_t)MYR_MIN(rows, MYR_MAX_INSTANCES);
}

myr_status myr_instance_buffers_create(myr_gpu *gpu, const myr_layout *layout, uint32_t rows,
                                       myr_instance_buffers **result) {
    myr_instance_buffers *buffers = myr_alloc_zeroed(1, sizeof *buffers);
    if (!buffers) return MYR_ERROR_OUT_OF_MEMORY;
    buffers->rows = rows;
    buffers->columns = myr_drawn_columns(layout);
    uint32_t words = 0;
    for (uint32_t i = 0; i < MYR_COLUMN_COUNT; i++) {
        uint32_t column = (MYR_COLUMN_ATTRIBUTE + i) % MYR_COLUMN_COUNT;
        if (column == MYR_COLUMN_MATRIX) continue;
        bool present = buffers->columns & MYR_COLUMN_BIT(column);
        buffers->starts[column] = present ? words : UINT32_MAX;
        if (present) words += layout->widths[column] * rows;
    }
    myr_status status =
        myr_buffer_create(gpu, MYR_RESOURCE_MATRICES, WORD * MYR_MATRIX_FLOATS * rows, &buffers->matrices);
    if (status == MYR_OK && words) status = myr_buffer_create(gpu, MYR_RESOURCE_WORDS, words * WORD, &buffers->extras);
    if (status == MYR_OK) {
        *result = buffers;
    } else {
        myr_instance_buffers_release(buffers);
    }
    return status;
}

void myr_instance_buffers_release(myr_instance_buffers *buffers) {
    if (buffers && !myr_is_shared(buffers)) {
        myr_resource_destroy(&buffers->matrices);
        myr_resource_destroy(&buffers->extras);
    }
    myr_release(buffers);
}

static myr_resource *buffer_of(const myr_instance_buffers *buffers, uint32_t column) {
    return column == MYR_COLUMN_MATRIX ? buffers->matrices : buffers->extras;
}

static size_t offset_of(const myr_instance_buffers *buffers, const myr_layout *layout, uint32_t column, size_t row) {
    return (buffers->starts[column] + row * layout->widths[column]) * WORD;
}

void myr_instance_buffers_write(myr_instance_buffers *buffers, const myr_layout *layout, uint32_t column, uint32_t row,
                                uint32_t count, const float *values) {
    myr_upload(buffer_of(buffers, column), offset_of(buffers, layout, column, row), values,
               WORD * count * layout->widths[column]);
}

void myr_instance_buffers_copy(const myr_instance_buffers *from, uint32_t from_row, myr_instance_buffers *to,
                               uint32_t to_row, uint32_t count, const myr_layout *layout) {
    MYR_EACH_COLUMN(column, from->columns & to->columns) {
        myr_copy_on_gpu(buffer_of(from, column), offset_of(from, layout, column, from_row), buffer_of(to, column),
                        offset_of(to, layout, column, to_row), WORD * count * layout->widths[column]);
    }
}
