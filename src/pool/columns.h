/* The table of per-instance columns. Growth, moves, copies, bulk calls, records, snapshots and uploads all go by it,
 * so a new column needs a number here or in myriad.h, and a row in columns.c. */
#pragma once

#include "base/api.h"

/* The numbers below these are public. Snapshots store columns in the order of their numbers, so add at the end. */
enum {
    MYR_COLUMN_HANDLE = MYR_COLUMN_ATTRIBUTE + MYR_MAX_ATTRIBUTES, /* uint32; 0 until a handle is asked for */
    MYR_COLUMN_MORPH,    /* the weight of the base shape, then that of each morph target */
    MYR_COLUMN_MODEL,    /* a number in the pool's table of models. The bounds go by it, so a write marks the matrix */
    MYR_COLUMN_PLAYBACK, /* see playback_column.h */
    MYR_COLUMN_COUNT,
};

enum { MYR_MATRIX_FLOATS = 16, MYR_MAX_ATTRIBUTE_FLOATS = 4, MYR_MAX_MORPH_FLOATS = 256, MYR_PLAYBACK_ROW_FLOATS = 13 };

enum {
    MYR_COLUMN_REQUIRED = 1,  /* every pool stores it; the others are allocated by their first write */
    MYR_COLUMN_UPLOADED = 2,  /* our renderer keeps it on the GPU */
    MYR_COLUMN_UNCHECKED = 4, /* direct writes may leave any value, so a record may bring back any */
    MYR_COLUMN_BOOLEAN = 8,   /* holds 0 or 1 */
};

typedef struct myr_column {
    const char *name;      /* of one value, in errors and records */
    const char *bulk_name; /* of an array of them; NULL if bulk calls take none */
    uint32_t width;        /* in floats; 0 if each pool chooses it */
    const float *initial;
    uint32_t flags;
    uint32_t snapshot_bit;    /* in a snapshot's optional_columns; 0 if the header tells of it otherwise */
    uint32_t instance_offset; /* of its field in myr_instance, or 0 */
    uint32_t data_offset;     /* of its field in myr_instance_data, or 0 */
} myr_column;

/* A bit for each column. */
typedef uint32_t myr_columns;

#define MYR_COLUMN_BIT(column) ((myr_columns)1 << (column))
#define MYR_ALL_COLUMNS (MYR_COLUMN_BIT(MYR_COLUMN_COUNT) - 1)

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define MYR_EACH_COLUMN(column, set)             \
    for (uint32_t column##_rest = (set), column; \
         column##_rest && (column = (uint32_t)__builtin_ctz(column##_rest), 1); column##_rest &= column##_rest - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool myr_column_is_attribute(uint32_t column) {
    return column - MYR_COLUMN_ATTRIBUTE < MYR_MAX_ATTRIBUTES;
}

/* The custom attributes share one row. Their names, widths and initial values are in each pool's layout. */
const myr_column *myr_column_row(uint32_t column);
/* The column's place in a myr_instance. NULL if it has none. */
float *myr_column_in_instance(myr_instance *instance, uint32_t column);
/* The column's array. NULL if it was left out, or has no field. */
const float *myr_column_in_data(const myr_instance_data *data, uint32_t column);
