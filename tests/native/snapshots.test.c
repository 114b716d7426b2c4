/* Snapshots too large, or wrong in spite of a right checksum. The model tests cover sound, cut and flipped ones. */
#include "pool/growth.h"
#include "pool/morphs.h"
#include "pool/snapshot.h"
#include "support/pools.h"

#include <math.h>
#include <stdlib.h>

static myr_pool *create_heated(uint32_t chunk_size) {
    return create_pool_of((myr_pool_desc){.chunk_size = chunk_size,
                                          .max_capacity = 2,
                                          .growth_factor = 2,
                                          .attribute_count = 1,
                                          .attributes = &(myr_attribute_desc){"heat", 1, {0}}});
}

TEST(each_word_that_does_not_add_up_is_refused_with_its_cause) {
    /* Offsets as in docs/snapshots.md: the attribute is at 36, the run at 52, and the handles at 68. */
    const struct {
        uint32_t offset, word;
        myr_status status;
        const char *subject;
    } cases[] = {
        {0, 0, MYR_ERROR_SNAPSHOT_FOREIGN, "bytes given"},
        {8, 4, MYR_ERROR_SNAPSHOT_NEWER, "snapshot version"},
        {8, 0, MYR_ERROR_SNAPSHOT_DAMAGED, "snapshot version"},
        {20, UINT32_MAX, MYR_ERROR_SNAPSHOT_DAMAGED, "number of instances"},
        {20, 3, MYR_ERROR_MAX_CAPACITY, "instances in the snapshot"},
        {24, 8, MYR_ERROR_SNAPSHOT_DAMAGED, "optional columns"},
        {24, 1, MYR_ERROR_SNAPSHOT_DAMAGED, "length of the part"},
        {24, 257 << 16, MYR_ERROR_SNAPSHOT_DAMAGED, "number of morph weights"},
        {24, 2 << 16, MYR_ERROR_SNAPSHOT_DAMAGED, "length of the part"},
        {28, UINT32_MAX, MYR_ERROR_SNAPSHOT_ATTRIBUTES, "number of attributes"},
        {32, 0, MYR_ERROR_SNAPSHOT_DAMAGED, "number of instances"},
        {36, 2, MYR_ERROR_SNAPSHOT_ATTRIBUTES, "size of attribute heat"},
        {40, UINT32_MAX, MYR_ERROR_SNAPSHOT_DAMAGED, "name of attribute"},
        {40, UINT32_MAX - 1, MYR_ERROR_SNAPSHOT_DAMAGED, "length of the part"},
        {40, 5, MYR_ERROR_SNAPSHOT_DAMAGED, "length of a name"},
        {44, 0x78787878, MYR_ERROR_SNAPSHOT_ATTRIBUTES, "size of attribute xxxx"},
        {52, 0, MYR_ERROR_SNAPSHOT_DAMAGED, "length of a run"},
        {68, 7, MYR_ERROR_SNAPSHOT_DAMAGED, "handle"},
        {72, 3 << 25, MYR_ERROR_SNAPSHOT_DAMAGED, "handle"},
    };
    myr_pool *source = create_heated(4);
    free(add_line(source, 2, "tile"));
    for (uint32_t i = 0; i < COUNT_OF(cases) * 2; i++) {
        myr_pool *pool = create_heated(i % 2 * 4);
        myr_handle handle = add_at(pool, 7, 0, 0);
        size_t size;
        uint8_t *bytes = save_pool(source, &size);
        memcpy(bytes + cases[i / 2].offset, &cases[i / 2].word, 4);
        seal_snapshot(bytes, size);
        CHECK_REFUSED(myr_pool_deserialize(pool, bytes, size), cases[i / 2].status, cases[i / 2].subject);
        CHECK(myr_pool_instance_count(pool) == 1 && x_of(pool, handle) == 7);
        free(bytes);
        myr_pool_destroy(pool);
    }
    myr_pool_destroy(source);
}

/* Measuring reads no rows, so one that claims to be very wide stands in for 2 GiB of instances. */
TEST(a_snapshot_of_two_gibibytes_is_refused_and_one_word_less_is_not) {
    const uint32_t limit = 1U << 31, fixed = 36 + 8 + 4 + 64; /* the header, a run, a handle and a matrix */
    myr_pool *pool = create_pool(0, 0);
    uint32_t *width = &pool->layout.widths[MYR_COLUMN_MORPH];
    size_t size;
    add_at(pool, 0, 0, 0);
    *width = 1;
    CHECK_OK(myr_pool_use_columns(pool, MYR_COLUMN_BIT(MYR_COLUMN_MORPH)));
    *width = (limit - fixed) / 4;
    CHECK_REFUSED(myr_pool_serialized_size(pool, &size), MYR_ERROR_OUT_OF_RANGE, "bytes in the snapshot");
    --*width;
    CHECK_OK(myr_pool_serialized_size(pool, &size));
    CHECK_EQUAL(size, limit - 4);
    myr_pool_destroy(pool);
}

TEST(a_value_written_through_a_column_loads_in_c_and_not_strictly) {
    myr_pool *source = create_heated(0), *pool = create_heated(0);
    myr_handle handle = add_at(source, 7, 0, 0);
    float *heat, value;
    size_t size;
    CHECK_OK(myr_pool_column(source, MYR_COLUMN_ATTRIBUTE, &heat));
    *heat = INFINITY;
    uint8_t *bytes = save_pool(source, &size);
    CHECK_REFUSED(myr_snapshot_load_strictly(pool, bytes, size), MYR_ERROR_SNAPSHOT_DAMAGED, "heat");
    CHECK_EQUAL(myr_pool_instance_count(pool), 0);
    CHECK_OK(myr_pool_deserialize(pool, bytes, size));
    CHECK_OK(myr_pool_get(pool, handle, MYR_COLUMN_ATTRIBUTE, &value));
    CHECK(value == INFINITY);
    free(bytes);
    myr_pool_destroy(source);
    myr_pool_destroy(pool);
}

static uint32_t capacity_after_load(uint32_t capacity, uint32_t own_width, uint32_t saved_width) {
    myr_pool *source = create_pool(0, 0), *pool = create_pool(0, 0);
    size_t size;
    free(add_line(source, 3, NULL));
    CHECK_OK(myr_pool_use_morphs(source, saved_width));
    CHECK_OK(myr_pool_reserve(pool, capacity));
    if (own_width) CHECK_OK(myr_pool_use_morphs(pool, own_width));
    uint8_t *bytes = save_pool(source, &size);
    CHECK_OK(myr_pool_deserialize(pool, bytes, size));
    capacity = myr_pool_capacity(pool);
    free(bytes);
    myr_pool_destroy(source);
    myr_pool_destroy(pool);
    return capacity;
}

TEST(loading_lowers_the_capacity_only_if_spare_rows_would_get_very_many_morph_weights) {
    CHECK_EQUAL(capacity_after_load(100000, 0, 256), 3);
    CHECK_EQUAL(capacity_after_load(100000, 0, 17), 100000);
    CHECK_EQUAL(capacity_after_load(100000, 17, 51), 3); /* or a few small loads would lead up to 256 */
    CHECK_EQUAL(capacity_after_load(4000, 0, 256), 4000);
    CHECK_EQUAL(capacity_after_load(20000, 256, 256), 20000);
}
