/* A large bulk add is written before all of it has been checked. No caller may be able to tell. */
#include "pool/bulk.h"
#include "pool/feed.h"
#include "pool/validate.h"
#include "support/alloc_faults.h"
#include "support/pools.h"

#include <math.h>
#include <stdlib.h>

enum { OLD = 10, ADDED = MYR_SLICE_INSTANCES + 500, FLOATS = ADDED * 3 };

static float positions[FLOATS], colors[FLOATS];
static myr_handle handles[ADDED];

static myr_pool *create_started_pool(uint32_t capacity) {
    myr_pool *pool = create_pool_of((myr_pool_desc){.capacity = capacity, .growth_factor = 2});
    free(add_line(pool, OLD, NULL));
    for (uint32_t i = 0; i < FLOATS; i++) {
        positions[i] = (float)i;
        colors[i] = (float)i / FLOATS;
    }
    return pool;
}

static void check_untouched(const myr_pool *pool, uint32_t capacity) {
    CHECK_EQUAL(myr_pool_instance_count(pool), OLD);
    CHECK_EQUAL(myr_pool_capacity(pool), capacity);
    CHECK_EQUAL(myr_pool_column_width(pool, MYR_COLUMN_COLOR), 0);
    CHECK(!myr_pool_validate(pool));
}

TEST(a_large_add_grows_as_single_adds_do_and_survives_each_failed_allocation) {
    static const uint32_t capacities[][2] = {{16, OLD + ADDED}, {ADDED, 2 * ADDED}, {OLD + ADDED, OLD + ADDED}};
    for (uint32_t i = 0; i < 2 * COUNT_OF(capacities); i++) {
        const uint32_t before = capacities[i / 2][0], after = capacities[i / 2][1];
        myr_pool *pool = create_started_pool(before);
        myr_instance_data data = {.count = ADDED, .positions = positions, .colors = i % 2 ? colors : NULL};
        alloc_faults trial = {.enabled = true};
        FAIL_EACH_ALLOCATION(trial, myr_pool_add_many(pool, &data, NULL, handles), check_untouched(pool, before));
        CHECK_OK(trial.status);
        CHECK_EQUAL(myr_pool_capacity(pool), after);
        CHECK(!myr_pool_validate(pool));
        for (uint32_t row = 0; row < OLD; row++) CHECK_EQUAL(myr_block_matrix(pool->only_block, row)[12], row);
        for (size_t item = 0; item < ADDED; item++) {
            float color[3];
            CHECK_EQUAL(x_of(pool, handles[item]), item * 3);
            CHECK_OK(myr_pool_get(pool, handles[item], MYR_COLUMN_COLOR, color));
            CHECK_EQUAL(color[2], data.colors ? colors[item * 3 + 2] : 1);
        }
        myr_pool_destroy(pool);
    }
}

TEST(a_large_add_with_a_bad_value_at_its_end_changes_nothing) {
    for (uint32_t capacity = 16; capacity <= 16 + ADDED; capacity += ADDED) {
        myr_pool *pool = create_started_pool(capacity);
        const size_t bytes = myr_bytes_in_use();
        const uint32_t version = pool->version;
        positions[FLOATS - 1] = INFINITY;
        CHECK_REFUSED(
            myr_pool_add_many(pool, &(myr_instance_data){.count = ADDED, .positions = positions}, NULL, handles),
            MYR_ERROR_NOT_FINITE, "positions");
        CHECK_EQUAL(myr_last_error().position, FLOATS - 1);
        check_untouched(pool, capacity);
        CHECK(myr_bytes_in_use() == bytes && pool->version == version);
        CHECK_OK(myr_pool_set_count(pool, OLD + 2));
        CHECK_EQUAL(myr_block_matrix(pool->only_block, OLD + 1)[12], 0);
        myr_pool_destroy(pool);
    }
}

static const float *read_and_count(const void *source, uint32_t field, uint32_t first, uint32_t floats) {
    (void)field;
    **(uint32_t *const *)source += floats;
    return positions + first;
}

TEST(a_large_add_reads_its_input_once_and_reports_its_rows_as_changed) {
    myr_pool *pool = create_started_pool(16);
    myr_list feeds = {0};
    myr_feed *feed =
        myr_feed_create(sizeof *feed, pool->only_block, &feeds, MYR_COLUMN_BIT(MYR_COLUMN_MATRIX), myr_feed_release);
    myr_bitset *changed = &feed->changed[MYR_COLUMN_MATRIX];
    CHECK_OK(myr_feed_update(feed));
    myr_bitset_clear(changed);
    uint32_t read = 0, *counter = &read;
    myr_batch batch = {ADDED, MYR_COLUMN_BIT(MYR_FIELD_POSITIONS), read_and_count, (const void *)&counter};
    CHECK_OK(myr_pool_add_batch(pool, &batch, NULL, handles));
    CHECK_EQUAL(read, FLOATS);
    CHECK_OK(myr_feed_update(feed));
    CHECK(myr_bitset_next(changed, 0) == OLD && myr_bitset_count(changed) == ADDED);
    myr_pool_destroy(pool);
}
