/* The column of morph weights, which is wider than any other and is put to use late. */
#include "pool/morphs.h"
#include "pool/records.h"
#include "pool/validate.h"
#include "support/alloc_faults.h"
#include "support/choices.h"
#include "support/pools.h"

#include <math.h>
#include <stdlib.h>

static void use_morphs(myr_pool *pool, uint32_t width) {
    alloc_faults trial = {.enabled = true};
    FAIL_EACH_ALLOCATION(trial, myr_pool_use_morphs(pool, width), CHECK(!myr_pool_validate(pool)))
}

/* Mark 0 is the unmorphed shape. */
static void fill_weights(float weights[MYR_MAX_MORPH_FLOATS], uint32_t mark) {
    for (uint32_t i = 0; i < MYR_MAX_MORPH_FLOATS; i++) weights[i] = (float)(mark * (i + 1) + (i == 0));
}

static void check_weights(const myr_pool *pool, myr_handle handle, uint32_t width, uint32_t mark) {
    float expected[MYR_MAX_MORPH_FLOATS], *weights = allocate(width, sizeof *weights);
    fill_weights(expected, mark);
    CHECK_OK(myr_pool_get(pool, handle, MYR_COLUMN_MORPH, weights));
    CHECK(same_bytes(weights, expected, width * sizeof *weights));
    free(weights);
}

TEST(weights_follow_their_instance_and_start_unmorphed) {
    enum { SLOTS = 120 };
    for (uint32_t test = 0; test < 6; test++) {
        uint32_t width = (uint32_t[]){2, 16, MYR_MAX_MORPH_FLOATS}[test / 2], marks[SLOTS] = {0};
        myr_pool *pool = create_pool(test % 2 * 16, 0.3), *copy = create_pool(0, 0);
        myr_handle handles[SLOTS] = {add_at(pool, 0, 0, 0)};
        float weights[MYR_MAX_MORPH_FLOATS];
        use_morphs(pool, width);
        for (uint32_t step = 1; step < 1500; step++) {
            uint32_t slot = roll(SLOTS);
            bool emptying = step / 400 % 2;
            if (!handles[slot] && !emptying) {
                CHECK_OK(step % 2 ? myr_pool_add(pool, NULL, NULL, &handles[slot])
                                  : myr_pool_add_many(pool, &(myr_instance_data){.count = 1}, NULL, &handles[slot]));
            } else if (handles[slot] && (emptying || !roll(4))) {
                CHECK_OK(myr_pool_remove(pool, handles[slot]));
                handles[slot] = marks[slot] = 0;
            } else if (handles[slot]) {
                fill_weights(weights, marks[slot] = step);
                CHECK_OK(myr_pool_set(pool, handles[slot], MYR_COLUMN_MORPH, weights));
            }
            if (step % 50) continue;
            if (step % 200 == 0) CHECK_OK(myr_pool_shrink_to_fit(pool));
            CHECK_OK(myr_pool_copy(copy, pool));
            for (uint32_t i = 0; i < SLOTS * 2; i++) {
                if (handles[i / 2]) check_weights(i % 2 ? copy : pool, handles[i / 2], width, marks[i / 2]);
            }
        }
        myr_pool_destroy(pool);
        myr_pool_destroy(copy);
    }
}

TEST(a_row_that_was_never_written_reads_as_unmorphed) {
    myr_pool *pool = create_pool(0, 0);
    float expected[MYR_MAX_MORPH_FLOATS], weights[MYR_MAX_MORPH_FLOATS];
    CHECK_EQUAL(myr_pool_get_at(pool, 5, MYR_COLUMN_MORPH, weights), MYR_ERROR_NO_SUCH_COLUMN);
    use_morphs(pool, MYR_MAX_MORPH_FLOATS);
    fill_weights(expected, 0);
    CHECK_OK(myr_pool_get_at(pool, 5, MYR_COLUMN_MORPH, weights));
    CHECK(same_bytes(weights, expected, sizeof weights));
    weights[200] = NAN;
    CHECK_REFUSED(myr_pool_set_at(pool, 5, MYR_COLUMN_MORPH, weights), MYR_ERROR_NOT_FINITE, "weights");
    myr_pool_destroy(pool);
}

TEST(a_snapshot_brings_its_own_weights_or_none_through_each_failed_allocation) {
    for (uint32_t chunk_size = 0; chunk_size <= 4; chunk_size += 4) {
        myr_pool *source = create_pool(0, 0), *pool = create_pool(chunk_size, 0);
        myr_handle *handles = add_line(source, 6, NULL), own = add_at(pool, 0, 0, 0);
        float weights[MYR_MAX_MORPH_FLOATS];
        size_t plain_size, size;
        uint8_t *plain = save_pool(source, &plain_size);
        use_morphs(source, 3);
        use_morphs(pool, 7);
        for (uint32_t i = 0; i < 6; i++) {
            fill_weights(weights, i);
            CHECK_OK(myr_pool_set(source, handles[i], MYR_COLUMN_MORPH, weights));
        }
        uint8_t *bytes = save_pool(source, &size);
        alloc_faults trial = {.enabled = true};
        FAIL_EACH_ALLOCATION(trial, myr_pool_deserialize(pool, bytes, size), check_weights(pool, own, 7, 0))
        CHECK_OK(trial.status);
        for (uint32_t i = 0; i < 6; i++) check_weights(pool, handles[i], 3, i);
        CHECK_OK(myr_pool_deserialize(pool, plain, plain_size));
        CHECK_EQUAL(myr_pool_get(pool, handles[0], MYR_COLUMN_MORPH, weights), MYR_ERROR_NO_SUCH_COLUMN);
        free(plain);
        free(bytes);
        free(handles);
        myr_pool_destroy(source);
        myr_pool_destroy(pool);
    }
}

static void check_unmorphed_pool(const myr_pool *pool) {
    CHECK(!myr_pool_validate(pool));
    CHECK_EQUAL(myr_pool_column_width(pool, MYR_COLUMN_MORPH), 0);
}

TEST(a_first_write_of_weights_that_fails_leaves_no_column) {
    myr_pool *pool = create_pool(0, 0);
    alloc_faults trial = {.enabled = true};
    CHECK_REFUSED(myr_pool_set_morphs(pool, 0, (float[]){1, NAN}, 2), MYR_ERROR_NOT_FINITE, "morph target weights");
    CHECK_REFUSED(myr_pool_use_morphs(pool, MYR_MAX_MORPH_FLOATS + 1), MYR_ERROR_OUT_OF_RANGE, "number of morph");
    CHECK_EQUAL(myr_pool_set_morphs(pool, 1000000, (float[]){1, 2}, 2), MYR_ERROR_MAX_CAPACITY);
    check_unmorphed_pool(pool);
    FAIL_EACH_ALLOCATION(trial, myr_pool_set_morphs(pool, 500, (float[]){1, 2}, 2), check_unmorphed_pool(pool))
    float weights[2];
    CHECK_OK(myr_pool_get_at(pool, 500, MYR_COLUMN_MORPH, weights));
    CHECK(weights[0] == 1 && weights[1] == 2);
    myr_pool_destroy(pool);
}

TEST(a_write_of_weights_of_another_width_drops_the_old_ones_only_if_it_succeeds) {
    myr_pool *pool = create_pool(0, 0);
    myr_handle handle = add_at(pool, 0, 0, 0);
    alloc_faults trial = {.enabled = true};
    float weights[MYR_MAX_MORPH_FLOATS];
    fill_weights(weights, 9);
    CHECK_OK(myr_pool_set_morphs(pool, 0, weights, 3));
    CHECK_EQUAL(myr_pool_set_morphs(pool, 1000000, weights, 5), MYR_ERROR_MAX_CAPACITY);
    check_weights(pool, handle, 3, 9);
    FAIL_EACH_ALLOCATION(trial, myr_pool_set_morphs(pool, 500, weights, 5), check_weights(pool, handle, 3, 9))
    CHECK_OK(trial.status);
    check_weights(pool, handle, 5, 0);
    myr_pool_destroy(pool);
}

TEST(a_record_carries_weights_and_is_refused_by_a_pool_with_another_width) {
    myr_pool *pool = create_pool(0, 0);
    myr_handle handle = add_at(pool, 0, 0, 0);
    myr_record record;
    float weights[MYR_MAX_MORPH_FLOATS];
    fill_weights(weights, 4);
    CHECK_OK(myr_pool_set_morphs(pool, 0, weights, MYR_MAX_MORPH_FLOATS));
    CHECK_OK(myr_pool_take_record(pool, handle, &record));
    use_morphs(pool, 2);
    CHECK_REFUSED(myr_pool_restore_record(pool, &record, NULL), MYR_ERROR_OUT_OF_RANGE, "width of a column");
    use_morphs(pool, MYR_MAX_MORPH_FLOATS);
    CHECK_OK(myr_pool_restore_record(pool, &record, NULL));
    check_weights(pool, handle, MYR_MAX_MORPH_FLOATS, 4);
    myr_pool_destroy(pool);
}

TEST(a_record_has_room_for_every_column_at_its_widest) {
    uint32_t floats = 0;
    MYR_EACH_COLUMN(column, MYR_ALL_COLUMNS) {
        uint32_t chosen = myr_column_is_attribute(column) ? MYR_MAX_ATTRIBUTE_FLOATS : MYR_MAX_MORPH_FLOATS;
        if (column == MYR_COLUMN_MODEL) chosen = 1;
        if (column == MYR_COLUMN_PLAYBACK) chosen = MYR_PLAYBACK_ROW_FLOATS;
        floats += myr_column_row(column)->width ? myr_column_row(column)->width : chosen;
    }
    CHECK_AT_MOST(floats, MYR_RECORD_FLOATS);
}
