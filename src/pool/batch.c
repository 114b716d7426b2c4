#include "pool/batch.h"

#include "kernels/check.h"
#include "kernels/compose.h"

#include <math.h>

static const uint32_t MATRICES = MYR_COLUMN_BIT(MYR_COLUMN_MATRIX);
static const uint32_t PARTS =
    MYR_COLUMN_BIT(MYR_FIELD_POSITIONS) | MYR_COLUMN_BIT(MYR_FIELD_QUATERNIONS) | MYR_COLUMN_BIT(MYR_FIELD_SCALES);

/* Shorter runs would miss the SIMD loop, so they are composed together and then put in their places. */
enum { SHORTEST_DIRECT_RUN = 16, COMPOSED_TOGETHER = 64 };

static const float *array_of(const myr_arrays *arrays, uint32_t field) {
    const myr_instance_data *data = arrays->data;
    switch (field) {
    case MYR_COLUMN_VISIBLE: return arrays->visible;
    case MYR_COLUMN_MODEL: return arrays->models;
    case MYR_FIELD_POSITIONS: return data->positions;
    case MYR_FIELD_QUATERNIONS: return data->quaternions;
    case MYR_FIELD_SCALES: return data->scales;
    default: return myr_column_in_data(data, field);
    }
}

static const float *read_in_place(const void *source, uint32_t field, uint32_t first, uint32_t floats) {
    (void)floats;
    return array_of(source, field) + first;
}

myr_batch myr_batch_of(const myr_arrays *arrays) {
    myr_batch batch = {arrays->data->count, 0, read_in_place, arrays};
    for (uint32_t field = 0; field <= MYR_FIELD_SCALES; field++)
        batch.fields |= array_of(arrays, field) ? MYR_COLUMN_BIT(field) : 0;
    return batch;
}

myr_columns myr_batch_columns(const myr_batch *batch) {
    return (batch->fields & ~PARTS) | (batch->fields & PARTS ? MATRICES : 0);
}

static uint32_t width_of(const myr_layout *layout, uint32_t field) {
    if (field < MYR_COLUMN_COUNT) return layout->widths[field];
    return field == MYR_FIELD_QUATERNIONS ? 4 : 3;
}

static const char *name_of(const myr_layout *layout, uint32_t field) {
    static const char *const parts[] = {"positions", "quaternions", "scales"};
    if (field >= MYR_FIELD_POSITIONS) return parts[field - MYR_FIELD_POSITIONS];
    return myr_column_is_attribute(field) ? myr_layout_name(layout, field) : myr_column_row(field)->bulk_name;
}

uint32_t myr_batch_find_bad_value(uint32_t field, const float *values, uint32_t floats) {
    if (field >= MYR_COLUMN_COUNT || !(myr_column_row(field)->flags & MYR_COLUMN_BOOLEAN))
        return (uint32_t)myr_find_not_finite(values, floats);
    uint32_t good = 0;
    while (good < floats && values[good] == (float)(values[good] != 0)) good++;
    return good;
}

static myr_status check_field(const myr_batch *batch, const myr_layout *layout, uint32_t field) {
    uint32_t width = width_of(layout, field), total = batch->count * width;
    for (uint32_t first = 0; first < total; first += MYR_SLICE_INSTANCES * width) {
        uint32_t floats = MYR_MIN(total - first, MYR_SLICE_INSTANCES * width);
        const float *values = batch->read(batch->source, field, first, floats);
        uint32_t bad = myr_batch_find_bad_value(field, values, floats);
        if (bad == floats) continue;
        myr_status status = isfinite(values[bad]) ? MYR_ERROR_NOT_BOOLEAN : MYR_ERROR_NOT_FINITE;
        return myr_fail_at(status, name_of(layout, field), first + bad, values[bad]);
    }
    return MYR_OK;
}

myr_status myr_batch_check_fields(const myr_batch *batch, const myr_layout *layout) {
    if (batch->count > MYR_MAX_INSTANCES)
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, "number of instances (at most 16777216)", batch->count);
    if ((batch->fields & MATRICES) && (batch->fields & PARTS))
        return myr_fail(MYR_ERROR_MIXED_TRANSFORMS, "matrices of instances", batch->count);
    MYR_EACH_COLUMN(column, batch->fields & ~PARTS) MYR_TRY(myr_layout_check_column(layout, column));
    return MYR_OK;
}

myr_status myr_batch_check_values(const myr_batch *batch, const myr_layout *layout, bool transforms) {
    MYR_EACH_COLUMN(field, transforms ? batch->fields : batch->fields & ~(PARTS | MATRICES))
        MYR_TRY(check_field(batch, layout, field));
    return MYR_OK;
}

static const float *read_slice(const myr_batch *batch, const myr_layout *layout, uint32_t field, uint32_t first,
                               uint32_t count) {
    uint32_t width = width_of(layout, field);
    return batch->fields & MYR_COLUMN_BIT(field) ? batch->read(batch->source, field, first * width, count * width)
                                                 : NULL;
}

myr_status myr_batch_check_models(const myr_batch *batch, const myr_model_table *table) {
    if (!(batch->fields & MYR_COLUMN_BIT(MYR_COLUMN_MODEL))) return MYR_OK;
    for (uint32_t first = 0; first < batch->count; first += MYR_SLICE_INSTANCES) {
        uint32_t count = MYR_MIN(batch->count - first, MYR_SLICE_INSTANCES);
        const float *numbers = batch->read(batch->source, MYR_COLUMN_MODEL, first, count);
        for (uint32_t i = 0; i < count; i++) {
            if (!i || numbers[i] != numbers[i - 1])
                MYR_TRY(myr_model_table_check(table, "models", first + i, numbers[i]));
        }
    }
    return MYR_OK;
}

static void write_column(const myr_layout *layout, uint32_t column, const float *values, const myr_rows *runs,
                         uint32_t run_count) {
    size_t width = layout->widths[column];
    for (const myr_rows *run = runs; run < runs + run_count; values += run->count * width, run++) {
        if (run->count == 1) {
            myr_block_write(run->block, layout, column, run->first, values);
            continue;
        }
        memcpy(myr_block_row(run->block, layout, column, run->first), values, run->count * width * sizeof *values);
        myr_block_mark_range(run->block, column, run->first, run->first + run->count);
    }
}

static void compose_run(void (*compose)(myr_transforms, size_t, float *), myr_transforms parts, const myr_rows *run) {
    compose(parts, run->count, myr_block_matrix(run->block, run->first));
    myr_block_mark_range(run->block, MYR_COLUMN_MATRIX, run->first, run->first + run->count);
}

static void compose_at(myr_transforms parts, uint32_t count, float *const *matrices) {
    _Alignas(16) float composed[COMPOSED_TOGETHER][MYR_MATRIX_FLOATS];
    for (uint32_t i = 0; i < count; i++) myr_prefetch(matrices[i]);
    myr_compose(parts, count, *composed);
    for (uint32_t i = 0; i < count; i++) memcpy(matrices[i], composed[i], sizeof *composed);
}

static void compose_short_runs(myr_transforms parts, const myr_rows *runs, uint32_t run_count) {
    float *matrices[COMPOSED_TOGETHER];
    uint32_t waiting = 0;
    for (const myr_rows *run = runs; run < runs + run_count; run++) {
        for (uint32_t row = run->first; row < run->first + run->count; row++) {
            matrices[waiting++] = myr_block_matrix(run->block, row);
            myr_block_mark(run->block, MYR_COLUMN_MATRIX, row);
            if (waiting < COMPOSED_TOGETHER) continue;
            compose_at(parts, waiting, matrices);
            parts = myr_transforms_from(parts, waiting);
            waiting = 0;
        }
    }
    compose_at(parts, waiting, matrices);
}

void myr_batch_write(const myr_batch *batch, const myr_layout *layout, uint32_t first, const myr_rows *runs,
                     uint32_t run_count, bool fresh) {
    uint32_t count = 0;
    myr_columns left_out = fresh ? layout->in_use & ~myr_batch_columns(batch) & ~MYR_COLUMN_BIT(MYR_COLUMN_HANDLE) : 0;
    for (const myr_rows *run = runs; run < runs + run_count; run++) {
        if (left_out) myr_block_reset(run->block, layout, left_out, run->first, run->first + run->count);
        if (batch->fields & MYR_COLUMN_BIT(MYR_COLUMN_MODEL))
            myr_block_mark_range(run->block, MYR_COLUMN_MATRIX, run->first, run->first + run->count);
        count += run->count;
    }
    MYR_EACH_COLUMN(column, batch->fields & ~PARTS) {
        uint32_t width = layout->widths[column];
        write_column(layout, column, batch->read(batch->source, column, first * width, count * width), runs, run_count);
    }
    if (!(batch->fields & PARTS)) return;

    myr_transforms parts = {read_slice(batch, layout, MYR_FIELD_POSITIONS, first, count),
                            read_slice(batch, layout, MYR_FIELD_QUATERNIONS, first, count),
                            read_slice(batch, layout, MYR_FIELD_SCALES, first, count)};
    bool whole = fresh || (batch->fields & PARTS) == PARTS;
    if (whole && run_count > count / SHORTEST_DIRECT_RUN) {
        compose_short_runs(parts, runs, run_count);
        return;
    }
    for (const myr_rows *run = runs; run < runs + run_count; run++) {
        compose_run(whole ? myr_compose : myr_recompose, parts, run);
        parts = myr_transforms_from(parts, run->count);
    }
}
