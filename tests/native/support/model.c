#include "model.h"

#include "pool/validate.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

myr_pool_desc random_desc(bool chunked, uint32_t most) {
    myr_pool_desc desc = myr_pool_defaults();
    desc.growth_factor = (double[]){2, 1.5, 1.01, 3.7}[choose(4)];
    desc.defragment_threshold = (double[]){0.3, 0, INFINITY, 0.05, 0.75, 1}[choose(6)];
    desc.max_capacity = one_in(4) ? 1 + choose(most) : 0;
    desc.attribute_count = one_in(16) ? MYR_MAX_ATTRIBUTES : choose(4);
    uint32_t limit = desc.max_capacity ? desc.max_capacity : most;
    desc.capacity = choose(limit / 4 + 1);
    if (chunked) desc.chunk_size = (uint32_t[]){most / 4, most / 10 + 1, most, most / 40 + 1}[choose(4)];
    if (!chunked && one_in(3)) desc.count = choose(limit / 2 + 1);
    return desc;
}

static void on_move(void *user, uint32_t from, uint32_t to) {
    model *m = user;
    CHECK(!m->desc.chunk_size && to < m->live && from >= m->live && from < m->count);
    CHECK(m->rows[to].hole && !m->rows[from].hole);
    m->rows[to] = m->rows[from];
    m->rows[from].hole = true;
    m->moves++;
}

model *model_create(myr_pool_desc desc, uint32_t most, scene_kind scene) {
    static const char *const names[MYR_MAX_ATTRIBUTES] = {"a", "b", "c", "d", "e", "f", "g", "h",
                                                          "i", "j", "k", "l", "m", "n", "o", "p"};
    model *m = allocate(1, sizeof *m);
    *m = (model){.desc = desc, .scene = scene, .most = most, .rows = allocate(most, sizeof(model_row))};
    m->desc.attributes = m->attributes;
    translation(0, 0, 0, m->blank.values);
    for (uint32_t column = MYR_COLUMN_COLOR; column < MYR_COLUMN_ATTRIBUTE; column++) {
        for (uint32_t i = 0; i < model_width(m, column); i++) model_value(&m->blank, column)[i] = 1;
    }
    for (uint32_t i = 0; i < desc.attribute_count; i++) {
        m->attributes[i] = (myr_attribute_desc){.name = names[i], .size = 1 + roll(4)};
        fill_uniform(m->attributes[i].initial, m->attributes[i].size, -1, 1);
        memcpy(model_value(&m->blank, MYR_COLUMN_ATTRIBUTE + i), m->attributes[i].initial, 4 * sizeof(float));
    }
    for (uint32_t i = 0; i < most; i++) m->rows[i] = m->blank;
    CHECK_OK(myr_pool_create(&m->desc, &m->pool));
    myr_pool_on_move(m->pool, on_move, m);
    if (!desc.max_capacity) m->desc.max_capacity = desc.chunk_size ? MYR_MAX_INSTANCES : 1000000;
    m->count = m->live = desc.count;
    m->capacity = desc.chunk_size ? 0 : MYR_MAX(desc.count, desc.capacity);
    return m;
}

void model_destroy(model *m) {
    myr_pool_destroy(m->pool);
    free(m->snapshot.bytes);
    free(m->snapshot.rows);
    free(m->rows);
    free(m);
}

uint32_t model_columns(const model *m) {
    return MYR_COLUMN_ATTRIBUTE + m->desc.attribute_count;
}

uint32_t model_width(const model *m, uint32_t column) {
    return column < MYR_COLUMN_ATTRIBUTE ? (uint32_t[]){16, 3, 1, 1}[column]
                                         : m->attributes[column - MYR_COLUMN_ATTRIBUTE].size;
}

float *model_value(model_row *row, uint32_t column) {
    return row->values + (column == MYR_COLUMN_MATRIX ? 0 : 12 + 4 * column);
}

bool model_is_shown(model_row *row) {
    return !row->hole && *model_value(row, MYR_COLUMN_VISIBLE) != 0 && is_finite_matrix(row->values);
}

const char *group_name(uint32_t group) {
    static _Thread_local char names[MODEL_GROUPS][16];
    if (group > 1) snprintf(names[group], sizeof names[group], "tile %u", group);
    return group ? names[group] : NULL;
}

static void check_row(model *m, uint32_t index) {
    static const float zero_scale[16] = {[15] = 1};
    model_row *row = &m->rows[index];
    float value[16];
    for (uint32_t column = 0; column < (row->hole ? 1 : model_columns(m)); column++) {
        CHECK_OK(row->handle ? myr_pool_get(m->pool, row->handle, column, value)
                             : myr_pool_get_at(m->pool, index, column, value));
        CHECK(same_bytes(value, row->hole ? zero_scale : model_value(row, column),
                         model_width(m, column) * sizeof(float)));
    }
    const char *group = myr_pool_group_of(m->pool, row->handle);
    CHECK(row->group ? group && !strcmp(group, group_name(row->group)) : !group);
    if (m->desc.chunk_size || !row->handle) return;
    uint32_t told;
    CHECK_OK(myr_pool_index_of(m->pool, row->handle, &told));
    CHECK_EQUAL(told, index);
}

void model_check(model *m) {
    const char *fault = myr_pool_validate(m->pool);
    if (fault) check_failed(__FILE__, __LINE__, fault);
    CHECK_EQUAL(myr_pool_instance_count(m->pool), m->live);
    CHECK_EQUAL(myr_pool_count(m->pool), m->count);
    CHECK_EQUAL(myr_pool_max_capacity(m->pool), m->desc.max_capacity);
    if (m->desc.chunk_size) {
        CHECK_AT_MOST(m->live, myr_pool_capacity(m->pool));
        CHECK_AT_MOST(myr_pool_capacity(m->pool), (double)myr_pool_chunk_count(m->pool) * m->desc.chunk_size);
    } else {
        CHECK_EQUAL(myr_pool_capacity(m->pool), m->capacity);
    }
    for (uint32_t i = 0; i < (m->desc.chunk_size ? m->count : MYR_MIN(m->capacity, m->most)); i++) check_row(m, i);
    for (uint32_t i = 0; i < MODEL_STALE; i++) CHECK(!myr_pool_has(m->pool, m->stale[i]));
}

void model_learn(model *m, myr_handle handle) {
    uint32_t index;
    CHECK(handle >= MYR_MAX_INSTANCES && myr_pool_has(m->pool, handle));
    if (m->desc.chunk_size) return;
    CHECK_OK(myr_pool_index_of(m->pool, handle, &index));
    CHECK(index < m->count && !m->rows[index].hole);
    CHECK(!m->rows[index].handle || m->rows[index].handle == handle);
    m->rows[index].handle = handle;
}

model_row *model_find(model *m, myr_handle handle) {
    uint16_t *hint = &m->hints[handle % COUNT_OF(m->hints)];
    for (uint32_t i = 0; i < m->count; i++) {
        uint32_t index = (*hint + i) % m->count;
        if (m->rows[index].hole || m->rows[index].handle != handle) continue;
        *hint = (uint16_t)index;
        return &m->rows[index];
    }
    return NULL;
}

model_row *model_choose(model *m) {
    if (!m->live) return NULL;
    uint32_t index = choose(m->count);
    while (m->rows[index].hole) index = (index + 1) % m->count;
    if (m->desc.chunk_size) return &m->rows[index];
    myr_handle handle = 0;
    if (!ATTEMPT(m, myr_pool_handle_at(m->pool, index, &handle))) return NULL;
    model_learn(m, handle);
    CHECK_EQUAL(m->rows[index].handle, handle);
    return &m->rows[index];
}

void model_grow(model *m, uint32_t rows) {
    if (rows <= m->capacity) return;
    m->capacity = (uint32_t)fmin(fmax(rows, ceil(m->capacity * m->desc.growth_factor)), m->desc.max_capacity);
    m->kept_matrices = NULL;
}

model_row *model_add(model *m, myr_handle handle, uint32_t group) {
    uint32_t index = m->count;
    CHECK(handle >= MYR_MAX_INSTANCES);
    if (!m->desc.chunk_size) CHECK_OK(myr_pool_index_of(m->pool, handle, &index));
    CHECK(m->live < m->count ? index < m->count && m->rows[index].hole : index == m->count);
    m->count += index == m->count;
    m->live++;
    m->rows[index] = m->blank;
    m->rows[index].handle = handle;
    m->rows[index].group = group;
    m->hints[handle % COUNT_OF(m->hints)] = (uint16_t)index;
    return &m->rows[index];
}

/* A model's life is too short for a handle to come back. */
void model_retire(model *m, model_row *row) {
    if (row->handle) m->stale[roll(MODEL_STALE)] = row->handle;
    row->handle = 0;
}

void model_remove(model *m, model_row *row) {
    model_retire(m, row);
    row->hole = true;
    m->live--;
    if (m->desc.chunk_size) *row = m->rows[--m->count];
}

void model_clear(model *m) {
    EACH_LIVE_ROW(row, m) model_retire(m, row);
    for (uint32_t i = 0; i < m->most; i++) m->rows[i] = m->blank;
    for (uint32_t i = 0; i < COUNT_OF(m->records); i++) m->records[i].reserved = false;
    m->count = m->live = 0;
}

bool model_reaches_threshold(const model *m) {
    return m->live < m->count && (double)(m->count - m->live) / m->count >= m->desc.defragment_threshold;
}

void model_end_defragmenting(model *m) {
    for (uint32_t i = 0; i < m->count; i++) CHECK(m->rows[i].hole == (i >= m->live));
    while (m->count > m->live) m->rows[--m->count] = m->blank;
}
