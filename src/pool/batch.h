/* Bulk input. It is read a slice at a time, so that arrays outside the heap pass through the cache on their way
 * into the columns and are never copied whole. */
#pragma once

#include "pool/block.h"
#include "pool/model_table.h"

/* A field is a column, or one of these. */
enum {
    MYR_FIELD_POSITIONS = MYR_COLUMN_COUNT,
    MYR_FIELD_QUATERNIONS,
    MYR_FIELD_SCALES,
    MYR_SLICE_INSTANCES = 16384, /* at 1,024, rewriting from arrays outside the heap took 40% longer */
};

_Static_assert(MYR_FIELD_SCALES < 32, "a set of fields is a 32-bit mask");

typedef struct myr_batch {
    uint32_t count;
    uint32_t fields; /* a bit for each field given */
    /* `floats` values of the field from float `first` on. They last until the next read, except that
     * positions, quaternions and scales do not displace each other. */
    const float *(*read)(const void *source, uint32_t field, uint32_t first, uint32_t floats);
    const void *source;
} myr_batch;

/* A caller's arrays. The last two are apart, since programs initialise a myr_instance_data by position. */
typedef struct myr_arrays {
    const myr_instance_data *data;
    const float *visible, *models;
} myr_arrays;

/* `arrays` must outlive the batch. */
myr_batch myr_batch_of(const myr_arrays *arrays);
myr_columns myr_batch_columns(const myr_batch *batch);
/* Checks all that can be without reading: the count, and that the fields exist and go together. */
myr_status myr_batch_check_fields(const myr_batch *batch, const myr_layout *layout);
/* The position of the first value that the field cannot hold, or else `floats`. */
uint32_t myr_batch_find_bad_value(uint32_t field, const float *values, uint32_t floats);
/* Checks the values; those of transforms only if `transforms` is set. */
myr_status myr_batch_check_values(const myr_batch *batch, const myr_layout *layout, bool transforms);
/* Checks that the batch's models, if it has any, are in the table. */
myr_status myr_batch_check_models(const myr_batch *batch, const myr_model_table *table);
/* Writes a slice, from item `first` on, to the rows in order. In `fresh` rows, what the batch leaves out is
 * reset, the handle apart; in others it is kept. */
void myr_batch_write(const myr_batch *batch, const myr_layout *layout, uint32_t first, const myr_rows *runs,
                     uint32_t run_count, bool fresh);
