/* The calls that take many instances. */
#include "model.h"

#include "base/doubles.h"

#include <stdlib.h>

/* Arrays of exactly their size, by column and then by part of a transform. */
enum { POSITIONS = MYR_COLUMN_ATTRIBUTE + MYR_MAX_ATTRIBUTES, QUATERNIONS, SCALES, FIELDS };

typedef struct batch {
    float *fields[FIELDS];
    myr_instance_data data;
} batch;

void random_value(const model *m, uint32_t column, float *value) {
    fill_uniform(value, model_width(m, column), 0, 1);
    if (column == MYR_COLUMN_MATRIX) random_matrix(m->scene, value);
    if (column == MYR_COLUMN_VISIBLE) *value = roll(3) ? 1 : 0;
}

static size_t field_width(const model *m, uint32_t field) {
    return field < POSITIONS ? model_width(m, field) : field == QUATERNIONS ? 4 : 3;
}

static void fill_item(const model *m, batch *items, uint32_t item) {
    transform parts = random_transform(m->scene);
    const float *sources[] = {parts.position, parts.quaternion, parts.scale};
    for (uint32_t field = 0; field < FIELDS; field++) {
        if (!items->fields[field]) continue;
        float *value = items->fields[field] + item * field_width(m, field);
        if (field < POSITIONS) random_value(m, field, value);
        if (field >= POSITIONS) memcpy(value, sources[field - POSITIONS], field_width(m, field) * sizeof *value);
    }
}

static batch random_batch(const model *m, uint32_t count, bool placed) {
    batch items = {0};
    bool in_parts = one_in(2);
    for (uint32_t field = 0; field < FIELDS; field++) {
        bool given = field < model_columns(m) && one_in(6);
        if (field == MYR_COLUMN_MATRIX) given = !in_parts && (placed || !one_in(4));
        if (field >= POSITIONS) given = in_parts && (placed || !one_in(3));
        if (given) items.fields[field] = allocate(count, field_width(m, field) * sizeof(float));
    }
    for (uint32_t i = 0; i < count; i++) fill_item(m, &items, i);
    float **f = items.fields;
    items.data = (myr_instance_data){.count = count,
                                     .matrices = f[MYR_COLUMN_MATRIX],
                                     .positions = f[POSITIONS],
                                     .quaternions = f[QUATERNIONS],
                                     .scales = f[SCALES],
                                     .colors = f[MYR_COLUMN_COLOR],
                                     .opacities = f[MYR_COLUMN_OPACITY]};
    for (uint32_t i = 0; i < MYR_MAX_ATTRIBUTES; i++) items.data.attributes[i] = f[MYR_COLUMN_ATTRIBUTE + i];
    return items;
}

static void free_batch(batch *items) {
    for (uint32_t field = 0; field < FIELDS; field++) free(items->fields[field]);
}

/* Makes one value not finite, and returns its place in its array, or -1. */
static int32_t spoil(const model *m, batch *items, bool transforms) {
    uint32_t field = choose(FIELDS);
    while (field < FIELDS && !items->fields[field]) field++;
    if (field == FIELDS || !items->data.count) return -1;
    if (!transforms && (field == MYR_COLUMN_MATRIX || field >= POSITIONS)) return -1;
    uint32_t position = choose(items->data.count * (uint32_t)field_width(m, field));
    items->fields[field][position] = not_finite();
    return (int32_t)position;
}

static double axis_length(const float *matrix, size_t axis) {
    double column[3];
    myr_widen(matrix + axis * 4, 3, column);
    return myr_length(column);
}

/* Composing rounds, so the pool's matrix is checked within a tolerance and then taken over. */
static void take_composed(model *m, model_row *row, const batch *items, uint32_t item, bool fresh) {
    transform parts = {{row->values[12], row->values[13], row->values[14]}, {0, 0, 0, 1}, {1, 1, 1}};
    float *targets[] = {parts.position, parts.quaternion, parts.scale}, actual[16], expected[16];
    for (uint32_t field = POSITIONS; field < FIELDS; field++) {
        size_t width = field_width(m, field);
        if (items->fields[field])
            memcpy(targets[field - POSITIONS], items->fields[field] + item * width, width * sizeof(float));
    }
    matrix_of(&parts, expected);
    CHECK_OK(myr_pool_get(m->pool, row->handle, MYR_COLUMN_MATRIX, actual));
    CHECK(same_bytes(actual + 12, expected + 12, sizeof parts.position));
    bool turned = fresh || items->fields[QUATERNIONS], scaled = fresh || items->fields[SCALES];
    if (!turned && !scaled) CHECK(same_bytes(actual, row->values, 12 * sizeof(float)));
    for (size_t axis = 0; axis < 3 && m->scene != SCENE_EXTREME && is_finite_matrix(row->values); axis++) {
        double length = axis_length(scaled ? expected : row->values, axis);
        CHECK_NEAR(axis_length(actual, axis), length, length * 1e-5);
        for (size_t i = axis * 4; turned && scaled && i < axis * 4 + 4; i++)
            CHECK_NEAR(actual[i], expected[i], length * 1e-6);
    }
    memcpy(row->values, actual, sizeof actual);
}

static void take_item(model *m, model_row *row, const batch *items, uint32_t item, bool fresh) {
    for (uint32_t column = 0; column < model_columns(m); column++) {
        size_t width = model_width(m, column);
        if (items->fields[column])
            memcpy(model_value(row, column), items->fields[column] + item * width, width * sizeof(float));
    }
    if (items->data.positions || items->data.quaternions || items->data.scales)
        take_composed(m, row, items, item, fresh);
}

static void add_batch(model *m, uint32_t count, uint32_t group, bool placed, bool spoiled) {
    batch items = random_batch(m, count, placed);
    myr_handle *handles = allocate(count, sizeof *handles);
    int32_t bad = spoiled ? spoil(m, &items, true) : -1;
    myr_status refusal = m->live + count > m->desc.max_capacity ? MYR_ERROR_MAX_CAPACITY : MYR_OK;
    if (group && !m->desc.chunk_size) refusal = MYR_ERROR_NEEDS_CHUNKS;
    if (bad >= 0) refusal = MYR_ERROR_NOT_FINITE;
    if (refusal != MYR_OK) {
        CHECK_EQUAL(myr_pool_add_with_visible(m->pool, &items.data, items.fields[MYR_COLUMN_VISIBLE], group_name(group),
                                              handles),
                    refusal);
        CHECK_EQUAL(myr_last_error().position, bad);
    } else if (ATTEMPT(m, myr_pool_add_with_visible(m->pool, &items.data, items.fields[MYR_COLUMN_VISIBLE],
                                                    group_name(group), handles))) {
        for (uint32_t i = 0; i < count; i++) take_item(m, model_add(m, handles[i], group), &items, i, true);
        model_grow(m, m->count);
    }
    free(handles);
    free_batch(&items);
}

void model_add_many(model *m, uint32_t count) {
    add_batch(m, count, 0, true, false);
}

static uint32_t random_group(const model *m) {
    return one_in(m->desc.chunk_size ? 2 : 16) ? choose(one_in(2) ? MODEL_GROUPS : 3) : 0;
}

void edit_add_many(model *m) {
    uint32_t room = m->most - m->live, count = choose((one_in(4) ? room : MYR_MIN(room, 20)) + 1);
    uint32_t group = random_group(m);
    add_batch(m, count, group, false, one_in(12));
}

/* Some of the live handles, each once and with room for one more. NULL if the pool ran out of memory. */
static myr_handle *some_handles(model *m, bool all_in_order, uint32_t *count) {
    myr_handle *handles = allocate(m->live + 1, sizeof *handles);
    if (!ATTEMPT(m, myr_pool_handles(m->pool, handles))) {
        free(handles);
        return NULL;
    }
    for (uint32_t i = 0; i < m->live; i++) model_learn(m, handles[i]);
    *count = all_in_order ? m->live : choose((one_in(4) ? m->live : MYR_MIN(m->live, 20)) + 1);
    for (uint32_t i = 0, shuffled = !all_in_order && !one_in(4) ? *count : 0; i < shuffled; i++) {
        myr_handle *other = &handles[i + roll(m->live - i)], handle = *other;
        *other = handles[i];
        handles[i] = handle;
    }
    return handles;
}

void model_move_all(model *m) {
    uint32_t count;
    myr_handle *handles = some_handles(m, true, &count);
    if (!handles) return;
    batch items = random_batch(m, count, true);
    bool updated =
        ATTEMPT(m, myr_pool_update_with_visible(m->pool, NULL, &items.data, items.fields[MYR_COLUMN_VISIBLE]));
    for (uint32_t i = 0; updated && i < count; i++) take_item(m, model_find(m, handles[i]), &items, i, false);
    free(handles);
    free_batch(&items);
}

void edit_update_many(model *m) {
    bool all = one_in(4);
    uint32_t count;
    myr_handle *handles = some_handles(m, all, &count);
    if (!handles) return;
    batch items = random_batch(m, count, false);
    if (count && one_in(12)) {
        handles[count - 1] = UINT32_MAX;
        CHECK_REFUSED(myr_pool_update_with_visible(m->pool, handles, &items.data, items.fields[MYR_COLUMN_VISIBLE]),
                      MYR_ERROR_STALE_HANDLE, "handles");
        if (count < m->live)
            CHECK_EQUAL(myr_pool_update_with_visible(m->pool, NULL, &items.data, items.fields[MYR_COLUMN_VISIBLE]),
                        MYR_ERROR_OUT_OF_RANGE);
    } else if (one_in(12) && spoil(m, &items, false) >= 0) {
        CHECK_EQUAL(myr_pool_update_with_visible(m->pool, handles, &items.data, items.fields[MYR_COLUMN_VISIBLE]),
                    MYR_ERROR_NOT_FINITE);
    } else {
        if (count && items.data.matrices && one_in(8)) items.fields[MYR_COLUMN_MATRIX][roll(count * 16)] = not_finite();
        bool updated = ATTEMPT(m, myr_pool_update_with_visible(m->pool, all ? NULL : handles, &items.data,
                                                               items.fields[MYR_COLUMN_VISIBLE]));
        for (uint32_t i = 0; updated && i < count; i++) take_item(m, model_find(m, handles[i]), &items, i, false);
    }
    free(handles);
    free_batch(&items);
}

void edit_remove_many(model *m) {
    uint32_t count;
    myr_handle *handles = some_handles(m, false, &count);
    if (!handles) return;
    if (count && one_in(8)) {
        bool repeated = one_in(2);
        handles[count] = repeated ? handles[choose(count)] : UINT32_MAX;
        CHECK_REFUSED(myr_pool_remove_many(m->pool, handles, count + 1),
                      repeated ? MYR_ERROR_REPEATED : MYR_ERROR_STALE_HANDLE, "handles");
        CHECK_EQUAL(myr_last_error().position, count);
    } else {
        for (uint32_t i = 0; i < count; i++) model_remove(m, model_find(m, handles[i]));
        bool defragments = count && model_reaches_threshold(m);
        CHECK_OK(myr_pool_remove_many(m->pool, handles, count));
        if (defragments) model_end_defragmenting(m);
    }
    free(handles);
}

void edit_remove_group(model *m) {
    uint32_t group = random_group(m), removed = 0;
    for (uint32_t i = m->count; group && i-- > 0;) {
        if (m->rows[i].group != group) continue;
        model_remove(m, &m->rows[i]);
        removed++;
    }
    CHECK_EQUAL(myr_pool_remove_group(m->pool, group_name(group)), removed);
}
