#include "pool/columns.h"

#include "base/doubles.h"
#include "kernels/playback.h"

#define IN_INSTANCE(field) offsetof(myr_instance, field)
#define IN_DATA(field) offsetof(myr_instance_data, field)

enum {
    REQUIRED = MYR_COLUMN_REQUIRED,
    UPLOADED = MYR_COLUMN_UPLOADED,
    UNCHECKED = MYR_COLUMN_UNCHECKED,
    BOOLEAN = MYR_COLUMN_BOOLEAN,
};

static const float identity[MYR_MATRIX_FLOATS] = MYR_IDENTITY, ones[] = {1, 1, 1}, zero[] = {0};
static const float unmorphed[MYR_MAX_MORPH_FLOATS] = {1};
static const float resting[MYR_PLAYBACK_ROW_FLOATS] = {MYR_CLIP_REST, 0, 1, 1, MYR_CLIP_REST, 0, 1, 1, 1};

/* clang-format off */
static const myr_column table[MYR_COLUMN_COUNT] = {
    /* name, bulk name, width, initial value, flags, snapshot bit, field of myr_instance, field of myr_instance_data */
    [MYR_COLUMN_MATRIX]    = {"matrix", "matrices", 16, identity, REQUIRED | UPLOADED | UNCHECKED, 0, IN_INSTANCE(matrix), IN_DATA(matrices)},
    [MYR_COLUMN_COLOR]     = {"color", "colors", 3, ones, UPLOADED | UNCHECKED, 1, IN_INSTANCE(color), IN_DATA(colors)},
    [MYR_COLUMN_OPACITY]   = {"opacity", "opacities", 1, ones, UPLOADED, 2, IN_INSTANCE(opacity), IN_DATA(opacities)},
    [MYR_COLUMN_VISIBLE]   = {"visible", "visible", 1, ones, UPLOADED | BOOLEAN, 4, IN_INSTANCE(visible), 0},
    [MYR_COLUMN_ATTRIBUTE] = {NULL, NULL, 0, NULL, UPLOADED, 0, IN_INSTANCE(attributes), IN_DATA(attributes)},
    [MYR_COLUMN_HANDLE]    = {NULL, NULL, 1, zero, REQUIRED, 0, 0, 0},
    [MYR_COLUMN_MORPH]     = {"weights", NULL, 0, unmorphed, UNCHECKED, 0, 0, 0},
    [MYR_COLUMN_MODEL]     = {"model", "models", 0, zero, 0, 8, 0, 0},
    [MYR_COLUMN_PLAYBACK]  = {NULL, NULL, 0, resting, UNCHECKED, 16, 0, 0},
};
/* clang-format on */

const myr_column *myr_column_row(uint32_t column) {
    return &table[myr_column_is_attribute(column) ? MYR_COLUMN_ATTRIBUTE : column];
}

/* The attributes' fields are arrays, with an item for each. */
static size_t item_in_field(uint32_t column) {
    return myr_column_is_attribute(column) ? column - MYR_COLUMN_ATTRIBUTE : 0;
}

float *myr_column_in_instance(myr_instance *instance, uint32_t column) {
    uint32_t offset = myr_column_row(column)->instance_offset;
    return offset ? (float *)((char *)instance + offset) + item_in_field(column) * MYR_MAX_ATTRIBUTE_FLOATS : NULL;
}

const float *myr_column_in_data(const myr_instance_data *data, uint32_t column) {
    uint32_t offset = myr_column_row(column)->data_offset;
    return offset ? ((const float *const *)((const char *)data + offset))[item_in_field(column)] : NULL;
}
