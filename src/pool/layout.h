/* One pool's columns: the table's, with the pool's custom attributes, and which of them are in use. */
#pragma once

#include "base/status.h"
#include "pool/columns.h"

/* It is large, and most pools need none. Errors point to its names, so it lasts as long as its pool. */
typedef struct myr_attribute_table {
    float initials[MYR_MAX_ATTRIBUTES][MYR_MAX_ATTRIBUTE_FLOATS];
    char names[MYR_MAX_ATTRIBUTES][MYR_MAX_ATTRIBUTE_NAME + 1];
    uint32_t ids[MYR_MAX_ATTRIBUTES]; /* from 1; they stay when the columns move */
} myr_attribute_table;

typedef struct myr_layout {
    myr_columns in_use;
    myr_columns uploaded; /* those with MYR_COLUMN_UPLOADED, in use or not */
    uint32_t attribute_count;
    uint32_t widths[MYR_COLUMN_COUNT]; /* in four-byte words; 0 for a column that the pool does not have */
    myr_attribute_table *attributes;   /* may be NULL without attributes */
    uint32_t last_attribute_id;
    bool attributes_changed; /* since the pool was made */
} myr_layout;

/* Fills `table` too, which the layout then points to. */
myr_status myr_layout_init(myr_layout *layout, myr_attribute_table *table, const myr_attribute_desc *attributes,
                           uint32_t count);
/* The layout must have a table. The new column is not in use yet. */
myr_status myr_layout_add_attribute(myr_layout *layout, const myr_attribute_desc *attribute);
/* What an error calls one value of the column. */
const char *myr_layout_name(const myr_layout *layout, uint32_t column);

static inline bool myr_layout_uses(const myr_layout *layout, uint32_t column) {
    return layout->in_use & MYR_COLUMN_BIT(column);
}

/* Whether callers may read and write the column. It need not be in use yet. */
static inline bool myr_layout_offers(const myr_layout *layout, uint32_t column) {
    return column < MYR_COLUMN_COUNT && column != MYR_COLUMN_HANDLE && layout->widths[column];
}

static inline myr_status myr_layout_check_column(const myr_layout *layout, uint32_t column) {
    return myr_layout_offers(layout, column) ? MYR_OK : myr_fail(MYR_ERROR_NO_SUCH_COLUMN, "column", column);
}

static inline const float *myr_layout_initial(const myr_layout *layout, uint32_t column) {
    return myr_column_is_attribute(column) ? layout->attributes->initials[column - MYR_COLUMN_ATTRIBUTE]
                                           : myr_column_row(column)->initial;
}
