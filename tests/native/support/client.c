#include "client.h"

#include "spatial/mirror.h"

#include <stdlib.h>

client *client_create(stage *s) {
    client *c = allocate(1, sizeof *c);
    c->stage = s;
    return c;
}

void client_list_destroy(client_list *list) {
    myr_draw_list_destroy(list->list);
    for (uint32_t column = 0; column < CLIENT_COLUMNS; column++) free(list->copies[column].values);
    *list = (client_list){0};
}

void client_destroy(client *c) {
    /* Trackers and lists may outlive what they follow. */
    stage_destroy(c->stage);
    for (uint32_t column = 0; column < CLIENT_COLUMNS; column++) {
        myr_tracker_destroy(c->trackers[column]);
        free(c->tracked[column].values);
    }
    for (uint32_t level = 0; level < STAGE_LEVELS; level++) client_list_destroy(&c->levels[level]);
    client_list_destroy(&c->mirror);
    free(c);
}

/* Keeps the first `kept` rows, if as wide. The others hold NaN, so that a range that was left out shows. */
static void resize_copy(column_copy *copy, uint32_t capacity, size_t width, uint32_t kept) {
    float *values = memset(allocate(capacity, width * sizeof *values), 0xFF, capacity * width * sizeof *values);
    if (kept && width == copy->width) memcpy(values, copy->values, kept * width * sizeof *values);
    free(copy->values);
    *copy = (column_copy){values, capacity, (uint32_t)width};
}

static void upload(column_copy *copy, const float *values, size_t width, const myr_range *ranges, uint32_t count) {
    for (const myr_range *range = ranges; range < ranges + count; range++) {
        CHECK(range->first < range->end && range->end <= copy->capacity);
        memcpy(copy->values + range->first * width, values + range->first * width,
               (range->end - range->first) * width * sizeof *values);
    }
}

static void check_row(const model *m, const column_copy *copy, uint32_t column, uint32_t index, bool hidden) {
    size_t width = model_width(m, column);
    const float *copied = copy->values + index * width;
    if (!hidden)
        CHECK(same_bytes(copied, model_value(&m->rows[index], column), width * sizeof *copied));
    else if (column == MYR_COLUMN_MATRIX)
        CHECK(is_zero_scale(copied));
}

static void check_tracker(client *c) {
    model *m = c->stage->model;
    uint32_t column = one_in(2) ? MYR_COLUMN_MATRIX : choose(model_columns(m)), count = 0;
    myr_tracker **tracker = &c->trackers[column];
    if (m->desc.chunk_size) {
        CHECK_EQUAL(myr_tracker_create(m->pool, column, tracker), MYR_ERROR_NEEDS_INDICES);
        return;
    }
    float *values = NULL;
    myr_range ranges[MYR_MAX_RANGES];
    if (!*tracker && !ATTEMPT(m, myr_tracker_create(m->pool, column, tracker))) return;
    if (!ATTEMPT(m, myr_pool_column(m->pool, column, &values))) return;
    if (!ATTEMPT(m, myr_tracker_take_changes(*tracker, ranges, &count))) return;
    column_copy *copy = &c->tracked[column];
    resize_copy(copy, m->capacity, model_width(m, column), MYR_MIN(copy->capacity, m->capacity));
    upload(copy, values, model_width(m, column), ranges, count);
    for (uint32_t index = 0; index < m->count; index++) check_row(m, copy, column, index, m->rows[index].hole);
    CHECK_OK(myr_tracker_take_changes(*tracker, ranges, &count));
    CHECK_EQUAL(count, 0);
}

/* In two parts, as a renderer that splits its draws would. */
void client_list_upload(const model *m, client_list *list) {
    myr_range ranges[MYR_MAX_RANGES];
    uint32_t split = roll(myr_draw_list_count(list->list) + 1);
    for (uint32_t column = 0; column < model_columns(m); column++) {
        myr_list_column source = myr_draw_list_column(list->list, column);
        column_copy *copy = &list->copies[column];
        uint32_t width = model_width(m, column);
        if (!source.values) continue;
        if (source.capacity != copy->capacity || width != copy->width) resize_copy(copy, source.capacity, width, 0);
        upload(copy, source.values, width, ranges,
               myr_draw_list_take_changes(list->list, column, split, UINT32_MAX, ranges));
        upload(copy, source.values, width, ranges, myr_draw_list_take_changes(list->list, column, 0, split, ranges));
        CHECK_EQUAL(myr_draw_list_take_changes(list->list, column, 0, UINT32_MAX, ranges), 0);
    }
}

model_row client_list_row(const model *m, const client_list *list, uint32_t index) {
    model_row row = m->blank;
    for (uint32_t column = 0; column < model_columns(m); column++) {
        size_t width = model_width(m, column);
        if (myr_draw_list_column(list->list, column).values)
            memcpy(model_value(&row, column), list->copies[column].values + index * width, width * sizeof(float));
    }
    return row;
}

static void record_list(const stage *s, const client_list *list, uint32_t level, recorder *r) {
    const model *m = s->model;
    uint32_t first = r->instance_count;
    for (uint32_t i = 0; i < myr_draw_list_count(list->list); i++) {
        model_row row = client_list_row(m, list, i);
        if (!m->desc.chunk_size)
            CHECK(same_bytes(row.values, m->rows[myr_draw_list_indices(list->list)[i]].values, sizeof row.values));
        if (!is_finite_matrix(row.values) || is_zero_scale(row.values)) continue;
        /* Opaque instances are sorted within each chunk only, and the list does not tell where one ends. */
        if (m->desc.chunk_size || r->instance_count == first) r->draw_count++;
        CHECK(r->instance_count < m->live);
        r->draws[r->draw_count - 1].index_count = s->levels[level].geometry->triangle_count * 3;
        r->instances[r->instance_count] = (drawn_instance){.draw = r->draw_count - 1};
        memcpy(r->instances[r->instance_count++].values, row.values, sizeof row.values);
    }
}

static bool gather(client *c, client_list *list, myr_gather_desc desc) {
    model *m = c->stage->model;
    if (!list->list && !ATTEMPT(m, myr_draw_list_create(c->stage->mesh, UINT32_MAX, &list->list))) return false;
    FAIL_EACH_ALLOCATION(m->trial, myr_draw_list_gather(list->list, &desc), CHECK(!myr_draw_list_count(list->list)))
    if (ran_out(m->trial.status)) return false;
    CHECK_OK(m->trial.status);
    CHECK(myr_draw_list_column(list->list, MYR_COLUMN_MATRIX).capacity >= desc.min_capacity);
    client_list_upload(m, list);
    return true;
}

static void check_lists(client *c) {
    stage *s = c->stage;
    const viewer *eye = &s->viewers[choose(one_in(2) ? STAGE_VIEWERS : 1)];
    uint32_t min_capacity = one_in(4) ? choose(s->model->most * 2) : 0;
    for (uint32_t level = 0; level < s->level_count; level++) {
        if (!gather(c, &c->levels[level],
                    (myr_gather_desc){&eye->camera, level, min_capacity, s->style.transparent, 0}))
            return;
    }
    recorder r = {.draws = allocate(s->model->live, sizeof *r.draws),
                  .instances = allocate(s->model->live, sizeof *r.instances)};
    for (uint32_t level = 0; level < s->level_count; level++) record_list(s, &c->levels[level], level, &r);
    check_drawn(s, &r, eye);
    free(r.draws);
    free(r.instances);
}

static void check_list_of_all(client *c) {
    model *m = c->stage->model;
    client_list *list = &c->levels[0];
    uint32_t count = 0;
    if (!gather(c, list, (myr_gather_desc){0})) return;
    EACH_LIVE_ROW(row, m) {
        if (*model_value(row, MYR_COLUMN_VISIBLE) == 0) continue;
        CHECK(count < myr_draw_list_count(list->list));
        model_row listed = client_list_row(m, list, count++);
        CHECK(m->desc.chunk_size || same_bytes(listed.values, row->values, sizeof row->values));
    }
    CHECK_EQUAL(myr_draw_list_count(list->list), count);
}

static void check_mirror(client *c) {
    model *m = c->stage->model;
    client_list *mirror = &c->mirror;
    myr_block *block = m->pool->only_block;
    uint32_t min_capacity = one_in(32) ? m->most * 2 : 0;
    if (!block) return;
    if (mirror->list && !myr_mirror_block(mirror->list)) {
        CHECK_OK(myr_mirror_update(mirror->list, 0));
        CHECK_EQUAL(myr_draw_list_count(mirror->list), 0);
        client_list_destroy(mirror);
    }
    if (!mirror->list && !ATTEMPT(m, myr_mirror_create(c->stage->mesh, block, MYR_ALL_COLUMNS, &mirror->list))) return;
    if (!ATTEMPT(m, myr_mirror_update(mirror->list, min_capacity))) return;
    CHECK_EQUAL(myr_draw_list_count(mirror->list), m->count);
    CHECK(myr_draw_list_column(mirror->list, MYR_COLUMN_MATRIX).capacity >= min_capacity);
    client_list_upload(m, mirror);
    for (uint32_t column = 0; column < model_columns(m); column++) {
        for (uint32_t i = 0; i < m->count && myr_draw_list_column(mirror->list, column).values; i++) {
            bool hidden = m->rows[i].hole || *model_value(&m->rows[i], MYR_COLUMN_VISIBLE) == 0;
            check_row(m, &mirror->copies[column], column, i, hidden);
        }
    }
}

void client_step(client *c) {
    switch (choose(16)) {
    case 0: check_tracker(c); break;
    case 1:
    case 2: check_lists(c); break;
    case 3: check_list_of_all(c); break;
    case 4: check_mirror(c); break;
    default: stage_step(c->stage);
    }
}
