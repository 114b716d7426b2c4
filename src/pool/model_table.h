/* The models of a pool, by number. The pool only asks which exist; spatial/models.h says what they are. */
#pragma once

#include "base/memory.h"

/* The model column holds floats, which count exactly this far. */
enum { MYR_LAST_MODEL = (1 << 24) - 1 };

typedef struct myr_model_entry {
    myr_model number; /* 0 if the entry is free */
    struct myr_model_data *model;
} myr_model_entry;

/* A hash table with linear probing, at most half full. It is reference-counted, and the first member of a larger
 * struct, which `copy` and `destroy` know. */
typedef struct myr_model_table {
    myr_model_entry *entries;
    uint32_t capacity, shift; /* a power of two, and 32 less that power */
    uint32_t count;
    myr_model last_number;
    double clock;                      /* in seconds, for the instances that play clips */
    struct myr_animations *animations; /* NULL until a model has a skeleton */
    struct myr_model_table *(*copy)(const struct myr_model_table *table); /* NULL when memory is exhausted */
    void (*destroy)(struct myr_model_table *table);
} myr_model_table;

/* Drops one reference. Accepts NULL. */
void myr_model_table_release(myr_model_table *table);
/* After this, one myr_model_table_add cannot fail. A zeroed table needs it before any other use. */
myr_status myr_model_table_reserve(myr_model_table *table);
/* Returns the model's number. */
myr_model myr_model_table_add(myr_model_table *table, struct myr_model_data *model);
void myr_model_table_remove(myr_model_table *table, myr_model number);
/* Whether `number`, a value of the model column, is in the table, which may be NULL. */
bool myr_model_table_has(const myr_model_table *table, double number);
/* Refuses a number that is not in the table. `position` is its place in a list, or MYR_NONE. */
myr_status myr_model_table_check(const myr_model_table *table, const char *subject, uint32_t position, double number);

static inline uint32_t myr_model_table_home(const myr_model_table *table, myr_model number) {
    return number * 2654435769U >> table->shift;
}

/* The model's entry, or the free one that it would take. */
static inline myr_model_entry *myr_model_table_entry(const myr_model_table *table, myr_model number) {
    uint32_t place = myr_model_table_home(table, number);
    while (table->entries[place].number != number && table->entries[place].number)
        place = (place + 1) & (table->capacity - 1);
    return &table->entries[place];
}
