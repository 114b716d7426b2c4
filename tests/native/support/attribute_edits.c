/* Adding and removing custom attributes. */
#include "model.h"

#include <stdlib.h>

static const char *unused_name(const model *m) {
    static const char *const names[MYR_MAX_ATTRIBUTES + 1] = {"a", "b", "c", "d", "e", "f", "g", "h", "i",
                                                              "j", "k", "l", "m", "n", "o", "p", "q"};
    for (uint32_t candidate = roll(COUNT_OF(names));; candidate++) {
        const char *name = names[candidate % COUNT_OF(names)];
        bool used = false;
        for (uint32_t i = 0; i < m->desc.attribute_count; i++) used |= !strcmp(name, m->attributes[i].name);
        if (!used) return name;
    }
}

/* The rows of the pool, spare ones included, then those of the records, then the blank one. NULL after that. */
static model_row *row_at(model *m, uint32_t number) {
    if (number < m->most) return &m->rows[number];
    number -= m->most;
    if (number < COUNT_OF(m->records)) return &m->records[number].row;
    return number == COUNT_OF(m->records) ? &m->blank : NULL;
}

/* It was saved with one attribute more or fewer. */
static void drop_snapshot(model *m) {
    if (!m->snapshot.bytes) return;
    CHECK_EQUAL(myr_pool_deserialize(m->pool, m->snapshot.bytes, m->snapshot.size), MYR_ERROR_SNAPSHOT_ATTRIBUTES);
    free(m->snapshot.bytes);
    free(m->snapshot.rows);
    m->snapshot = (model_snapshot){0};
}

void edit_add_attribute(model *m) {
    myr_attribute_desc attribute = {.name = unused_name(m), .size = 1 + roll(4)};
    fill_uniform(attribute.initial, attribute.size, -1, 1);
    if (m->desc.attribute_count == MYR_MAX_ATTRIBUTES) {
        CHECK_REFUSED(myr_pool_add_attribute(m->pool, &attribute), MYR_ERROR_OUT_OF_RANGE, "number of attributes");
        return;
    }
    if (!ATTEMPT(m, myr_pool_add_attribute(m->pool, &attribute))) return;
    for (uint32_t i = 0; row_at(m, i); i++)
        memcpy(model_value(row_at(m, i), model_columns(m)), attribute.initial, sizeof attribute.initial);
    m->attributes[m->desc.attribute_count++] = attribute;
    drop_snapshot(m);
}

void edit_remove_attribute(model *m) {
    if (!m->desc.attribute_count) return;
    uint32_t removed = choose(m->desc.attribute_count), later = --m->desc.attribute_count - removed;
    CHECK_OK(myr_pool_remove_attribute(m->pool, MYR_COLUMN_ATTRIBUTE + removed));
    memmove(m->attributes + removed, m->attributes + removed + 1, later * sizeof *m->attributes);
    for (uint32_t i = 0; row_at(m, i); i++) {
        float *values = model_value(row_at(m, i), MYR_COLUMN_ATTRIBUTE + removed);
        memmove(values, values + 4, later * sizeof(float[4]));
        memset(values + later * 4, 0, sizeof(float[4]));
    }
    drop_snapshot(m);
}
