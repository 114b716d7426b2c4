/* A pool beside a plain array that says what it should hold. Without chunks the array's rows are the pool's;
 * with them it is dense and in no order. */
#pragma once

#include "alloc_faults.h"
#include "check.h"
#include "choices.h"
#include "scenes.h"

enum { MODEL_FLOATS = 16 + 4 * (MYR_COLUMN_ATTRIBUTE - 1 + MYR_MAX_ATTRIBUTES), MODEL_GROUPS = 24, MODEL_STALE = 16 };

typedef struct model_row {
    bool hole;
    uint32_t group;    /* 0 for none */
    myr_handle handle; /* 0 until the pool has told it */
    float values[MODEL_FLOATS];
} model_row;

typedef struct model_record {
    myr_instance instance;
    model_row row;
    bool reserved;
} model_record;

typedef struct model_snapshot {
    uint8_t *bytes;
    size_t size;
    model_row *rows;
    uint32_t count;
} model_snapshot;

typedef struct model {
    myr_pool *pool;
    myr_pool_desc desc;
    myr_attribute_desc attributes[MYR_MAX_ATTRIBUTES];
    scene_kind scene;
    uint32_t most; /* rows that edits stay within */
    model_row *rows, blank;
    uint32_t count, live, capacity, moves;
    myr_handle stale[MODEL_STALE];
    uint16_t hints[1 << 13]; /* by a handle's low bits, the row where it was last seen */
    float *kept_matrices;    /* from myr_pool_column, for as long as that promises */
    model_record records[4];
    model_snapshot snapshot;
    alloc_faults trial;
} model;

#define EACH_LIVE_ROW(row, m)                                                              \
    for (model_row *row = (m)->rows; (row) < (m)->rows + (m)->count; (row)++) /* NOLINT */ \
        if (!(row)->hole)

/* Makes a call, with allocation faults if the model has them, and tells whether it got its memory. It must not fail
 * otherwise. */
#define ATTEMPT(m, call)                                                         \
    __extension__({                                                              \
        FAIL_EACH_ALLOCATION((m)->trial, call, model_check(m))                   \
        if (!ran_out((m)->trial.status)) CHECK_EQUAL((m)->trial.status, MYR_OK); \
        (m)->trial.status == MYR_OK;                                             \
    })

/* model.c */

/* Any threshold, growth factor, limit and attributes. */
myr_pool_desc random_desc(bool chunked, uint32_t most);
/* The attributes of `desc` are made up. */
model *model_create(myr_pool_desc desc, uint32_t most, scene_kind scene);
void model_destroy(model *m);
/* Validates the pool, and compares all that it tells with the model. */
void model_check(model *m);

uint32_t model_columns(const model *m);
uint32_t model_width(const model *m, uint32_t column);
float *model_value(model_row *row, uint32_t column);
bool model_is_shown(model_row *row);
/* NULL for 0. */
const char *group_name(uint32_t group);
/* Notes a handle that the pool gave out, perhaps for a row that had none. */
void model_learn(model *m, myr_handle handle);
/* NULL if there is none. */
model_row *model_find(model *m, myr_handle handle);
/* A live row that has its handle, or NULL. */
model_row *model_choose(model *m);

/* What the pool should have done in each case. */
void model_grow(model *m, uint32_t rows);
model_row *model_add(model *m, myr_handle handle, uint32_t group);
void model_remove(model *m, model_row *row);
void model_retire(model *m, model_row *row);
void model_clear(model *m);
/* Around a call that may defragment, whose moves the pool reports in between. */
bool model_reaches_threshold(const model *m);
void model_end_defragmenting(model *m);

/* edits.c: one random call, or a refused one, on both the pool and the model. */
void model_edit(model *m);
/* Only those that change a few instances. */
void model_edit_few(model *m);

/* bulk_edits.c */
void model_add_many(model *m, uint32_t count);
void model_move_all(model *m);
void edit_add_many(model *m);
void edit_update_many(model *m);
void edit_remove_many(model *m);
void edit_remove_group(model *m);
void random_value(const model *m, uint32_t column, float *value);

/* attribute_edits.c; model_edit makes neither. */
void edit_add_attribute(model *m);
void edit_remove_attribute(model *m);

/* history_edits.c */
void edit_take_or_restore(model *m);
void edit_save(model *m);
void edit_load(model *m);

/* index_edits.c */
void edit_count(model *m);
void edit_set_at(model *m);
void edit_directly(model *m);
