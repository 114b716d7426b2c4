#include "pool/records.h"

#include "pool/defragment.h"
#include "pool/growth.h"
#include "pool/instances.h"
#include "pool/morphs.h"

const char *myr_pool_group_of(const myr_pool *pool, myr_handle handle) {
    const myr_entry *entry = myr_handles_find(&pool->handles, handle);
    const myr_group *group = entry ? myr_pool_block_of(pool, entry)->group : pool->ungrouped;
    return group != pool->ungrouped ? group->name : NULL;
}

myr_status myr_pool_take_record(myr_pool *pool, myr_handle handle, myr_record *record) {
    myr_entry *entry = myr_handles_find(&pool->handles, handle);
    if (!entry) return myr_handles_refuse(handle, MYR_NONE);
    record->handle = handle;
    float *values = record->values;
    MYR_EACH_COLUMN(column, MYR_ALL_COLUMNS) {
        record->widths[column] = myr_layout_offers(&pool->layout, column) ? pool->layout.widths[column] : 0;
        if (record->widths[column])
            myr_pool_read(pool, myr_pool_block_of(pool, entry), myr_entry_row(entry), column, values);
        values += record->widths[column];
    }
    myr_block *block = myr_pool_vacate(pool, entry);
    myr_entry_set_state(entry, MYR_ENTRY_TAKEN);
    block->next_to_compact = NULL;
    myr_pool_compact(pool, block);
    return MYR_OK;
}

/* Checks the values, and finds the columns in which they differ from the initial ones. */
static myr_status check_record(const myr_pool *pool, const myr_record *record, myr_columns *needed) {
    const myr_layout *layout = &pool->layout;
    const float *values = record->values;
    if (pool->models && !record->widths[MYR_COLUMN_MODEL]) return myr_refuse_missing_models(1);
    MYR_EACH_COLUMN(column, MYR_ALL_COLUMNS) {
        uint32_t width = record->widths[column];
        if (!width) continue;
        MYR_TRY(myr_layout_check_column(layout, column));
        if (width != layout->widths[column])
            return myr_fail(MYR_ERROR_OUT_OF_RANGE, "width of a column in the record (as the pool has)", width);
        if (!(myr_column_row(column)->flags & MYR_COLUMN_UNCHECKED))
            MYR_TRY(myr_pool_check_write(pool, column, values));
        for (uint32_t i = 0; i < width; i++) {
            if (values[i] != myr_layout_initial(layout, column)[i]) *needed |= MYR_COLUMN_BIT(column);
        }
        values += width;
    }
    return MYR_OK;
}

static void write_record(myr_pool *pool, const myr_record *record, myr_group *group) {
    myr_block *block = myr_group_first_block(group);
    uint32_t row = myr_block_claim(block);
    const float *values = record->values;
    myr_block_reset(block, &pool->layout, pool->layout.in_use, row, row + 1);
    MYR_EACH_COLUMN(column, MYR_ALL_COLUMNS) {
        if (record->widths[column] && myr_layout_uses(&pool->layout, column))
            myr_block_write(block, &pool->layout, column, row, values);
        values += record->widths[column];
    }
    myr_block_set_handle(block, row, record->handle);
    myr_entry *entry = myr_handles_entry(&pool->handles, record->handle);
    myr_entry_set_state(entry, MYR_ENTRY_LIVE);
    myr_handles_point(&pool->handles, record->handle, block, row);
    myr_pool_count_added(pool, block, 1);
}

static myr_status restore(myr_pool *pool, const myr_record *record, const char *group_name) {
    myr_columns needed = 0;
    myr_group *group;
    MYR_TRY(check_record(pool, record, &needed));
    MYR_TRY(myr_pool_open_group(pool, group_name, &group));
    myr_status status = myr_pool_prepare_add(pool, group, needed, 1);
    if (status == MYR_OK) write_record(pool, record, group);
    myr_pool_close_group(pool, group);
    return status;
}

myr_status myr_pool_restore_record(myr_pool *pool, const myr_record *record, const char *group) {
    if (!myr_handles_find_in(&pool->handles, record->handle, MYR_ENTRY_TAKEN))
        return myr_fail(MYR_ERROR_NOT_TAKEN, "record.handle", record->handle);
    bool brings_morphs = record->widths[MYR_COLUMN_MORPH] && !myr_layout_uses(&pool->layout, MYR_COLUMN_MORPH);
    if (brings_morphs) MYR_TRY(myr_pool_use_morphs(pool, record->widths[MYR_COLUMN_MORPH]));
    myr_status status = restore(pool, record, group);
    if (status != MYR_OK && brings_morphs) myr_pool_drop_column(pool, MYR_COLUMN_MORPH);
    return status;
}

myr_status myr_pool_take(myr_pool *pool, myr_handle handle, myr_instance *instance) {
    myr_record record = {0};
    MYR_TRY(myr_pool_take_record(pool, handle, &record));
    *instance = (myr_instance){.handle = handle};
    for (uint32_t i = 0; i < MYR_MAX_ATTRIBUTES; i++)
        instance->attribute_ids[i] = i < pool->layout.attribute_count ? pool->layout.attributes->ids[i] : MYR_NONE;
    const float *values = record.values;
    MYR_EACH_COLUMN(column, MYR_ALL_COLUMNS) {
        float *field = myr_column_in_instance(instance, column);
        if (field) myr_copy_row(field, values, record.widths[column]);
        if (column == MYR_COLUMN_MODEL && pool->models) instance->model = (myr_model)*values;
        values += record.widths[column];
    }
    return MYR_OK;
}

/* What the instance has for attribute `number` of today's layout. */
static const float *find_attribute(const myr_instance *instance, const myr_attribute_table *table, uint32_t number) {
    for (uint32_t i = 0; i < MYR_MAX_ATTRIBUTES; i++) {
        if (instance->attribute_ids[i] == table->ids[number]) return instance->attributes[i];
    }
    return instance->attribute_ids[number] ? table->initials[number] : instance->attributes[number];
}

myr_status myr_pool_restore(myr_pool *pool, const myr_instance *instance, const char *group) {
    myr_instance fields = *instance;
    /* A program that never changes the attributes need not know of their ids, or fill them in. */
    for (uint32_t i = 0; pool->layout.attributes_changed && i < pool->layout.attribute_count; i++)
        memcpy(fields.attributes[i], find_attribute(instance, pool->layout.attributes, i), sizeof *fields.attributes);
    myr_record record = {.handle = instance->handle};
    float *values = record.values, model = pool->models ? (float)instance->model : 0;
    MYR_EACH_COLUMN(column, MYR_ALL_COLUMNS) {
        const float *field = column == MYR_COLUMN_MODEL ? &model : myr_column_in_instance(&fields, column);
        if (!field) continue;
        record.widths[column] = pool->layout.widths[column];
        myr_copy_row(values, field, record.widths[column]);
        values += record.widths[column];
    }
    return myr_pool_restore_record(pool, &record, group);
}
