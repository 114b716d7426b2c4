#include "pool/layout.h"

#include <string.h>

static bool is_usable_name(const myr_layout *layout, const char *name) {
    static const char *const taken[] = {"position", "normal", "uv", "color"};
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    size_t length = name ? strlen(name) : 0;
    if (length == 0 || length > MYR_MAX_ATTRIBUTE_NAME || strspn(name, letters) < length) return false;
    if (name[0] <= '9' || !strncmp(name, "gl_", 3) || !strncmp(name, "myr_", 4)) return false;
    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++) {
        if (!strcmp(name, taken[i])) return false;
    }
    for (uint32_t i = 0; i < layout->attribute_count; i++) {
        if (!strcmp(name, layout->attributes->names[i])) return false;
    }
    return true;
}

static myr_status check_attribute_count(uint32_t count) {
    if (count <= MYR_MAX_ATTRIBUTES) return MYR_OK;
    return myr_fail(MYR_ERROR_OUT_OF_RANGE, "number of attributes (at most 16)", count);
}

myr_status myr_layout_add_attribute(myr_layout *layout, const myr_attribute_desc *attribute) {
    myr_attribute_table *table = layout->attributes;
    uint32_t i = layout->attribute_count;
    MYR_TRY(check_attribute_count(i + 1));
    if (!is_usable_name(layout, attribute->name)) return myr_fail(MYR_ERROR_ATTRIBUTE_NAME, "attribute number", i);
    if (attribute->size < 1 || attribute->size > MYR_MAX_ATTRIBUTE_FLOATS) {
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, "attribute size (1 to 4)", attribute->size);
    }
    MYR_TRY(myr_check_floats("default value", attribute->initial, attribute->size));
    memcpy(table->names[i], attribute->name, strlen(attribute->name) + 1);
    memcpy(table->initials[i], attribute->initial, attribute->size * sizeof(float));
    table->ids[i] = ++layout->last_attribute_id;
    layout->widths[MYR_COLUMN_ATTRIBUTE + i] = attribute->size;
    layout->attribute_count++;
    return MYR_OK;
}

myr_status myr_layout_init(myr_layout *layout, myr_attribute_table *table, const myr_attribute_desc *attributes,
                           uint32_t count) {
    MYR_TRY(check_attribute_count(count));
    *layout = (myr_layout){.attributes = table};
    if (count) memset(table, 0, sizeof *table);
    MYR_EACH_COLUMN(column, MYR_ALL_COLUMNS) {
        const myr_column *row = myr_column_row(column);
        layout->widths[column] = row->width;
        if (row->flags & MYR_COLUMN_REQUIRED) layout->in_use |= MYR_COLUMN_BIT(column);
        if (row->flags & MYR_COLUMN_UPLOADED) layout->uploaded |= MYR_COLUMN_BIT(column);
    }
    for (uint32_t i = 0; i < count; i++) {
        MYR_TRY(myr_layout_add_attribute(layout, &attributes[i]));
        layout->in_use |= MYR_COLUMN_BIT(MYR_COLUMN_ATTRIBUTE + i);
    }
    return MYR_OK;
}

const char *myr_layout_name(const myr_layout *layout, uint32_t column) {
    return myr_column_is_attribute(column) ? layout->attributes->names[column - MYR_COLUMN_ATTRIBUTE]
                                           : myr_column_row(column)->name;
}
