#include "pool/model_table.h"

enum { FIRST_CAPACITY = 8 };

void myr_model_table_release(myr_model_table *table) {
    if (table && !myr_is_shared(table)) table->destroy(table);
    myr_release(table);
}

myr_status myr_model_table_reserve(myr_model_table *table) {
    if (table->last_number == MYR_LAST_MODEL)
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, "number of models ever added (at most 16777215)", MYR_LAST_MODEL + 1);
    if (table->count < table->capacity / 2) return MYR_OK;
    myr_model_table grown = *table;
    grown.capacity = MYR_MAX(table->capacity * 2, FIRST_CAPACITY);
    grown.shift = 32 - (uint32_t)__builtin_ctz(grown.capacity);
    grown.entries = myr_alloc_zeroed(grown.capacity, sizeof *grown.entries);
    if (!grown.entries) return MYR_ERROR_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < table->capacity; i++) {
        if (table->entries[i].number) *myr_model_table_entry(&grown, table->entries[i].number) = table->entries[i];
    }
    myr_release(table->entries);
    *table = grown;
    return MYR_OK;
}

myr_model myr_model_table_add(myr_model_table *table, struct myr_model_data *model) {
    myr_model number = ++table->last_number;
    *myr_model_table_entry(table, number) = (myr_model_entry){number, model};
    table->count++;
    return number;
}

/* The entries after it may have been pushed past it, so they are put in again. */
void myr_model_table_remove(myr_model_table *table, myr_model number) {
    uint32_t place = (uint32_t)(myr_model_table_entry(table, number) - table->entries);
    table->entries[place] = (myr_model_entry){0};
    table->count--;
    while (table->entries[place = (place + 1) & (table->capacity - 1)].number) {
        myr_model_entry moved = table->entries[place];
        table->entries[place] = (myr_model_entry){0};
        *myr_model_table_entry(table, moved.number) = moved;
    }
}

bool myr_model_table_has(const myr_model_table *table, double number) {
    bool is_number = number >= 1 && number <= MYR_LAST_MODEL && number == (myr_model)number;
    return table && is_number && myr_model_table_entry(table, (myr_model)number)->model;
}

myr_status myr_model_table_check(const myr_model_table *table, const char *subject, uint32_t position, double number) {
    if (myr_model_table_has(table, number)) return MYR_OK;
    return myr_fail_at(MYR_ERROR_NO_SUCH_MODEL, subject, position, number);
}
