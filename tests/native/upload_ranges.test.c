/* Joining changed rows into ranges to upload, against an array of flags. */
#include "render/upload_ranges.h"
#include "support/check.h"
#include "support/choices.h"

#include <stdlib.h>

typedef struct cover {
    uint32_t runs, changed; /* of the flags */
    uint32_t ranges, rows;  /* of the uploads */
} cover;

/* Checks that the ranges rise, begin and end with changed rows, and leave out none under `end`. */
static cover cover_of(const bool *flags, uint32_t size, uint32_t end) {
    cover found = {0};
    myr_bitset set;
    CHECK_OK(myr_bitset_create(&set, size));
    for (uint32_t row = 0; row < size; row++) {
        if (flags[row]) myr_bitset_add(&set, row);
        found.changed += flags[row] && row < end;
        found.runs += flags[row] && row < end && (row == 0 || !flags[row - 1]);
    }
    uint32_t gap = myr_upload_gap(&set, end), covered = 0, from = 0;
    for (myr_range range; (range = myr_next_upload(&set, from, end, gap)).first < end; from = range.end) {
        CHECK(range.first >= from + (found.ranges > 0) && range.first < range.end && range.end <= end);
        CHECK(flags[range.first] && flags[range.end - 1]);
        for (uint32_t row = range.first; row < range.end; row++) covered += flags[row];
        found.ranges++;
        found.rows += range.end - range.first;
    }
    CHECK_EQUAL(covered, found.changed);
    myr_bitset_destroy(&set);
    return found;
}

/* `count` runs of `length` rows, with `gap` rows after each. */
static cover cover_of_stripes(uint32_t count, uint32_t length, uint32_t gap) {
    uint32_t size = count * (length + gap);
    bool *flags = allocate(size, sizeof *flags);
    for (uint32_t row = 0; row < size; row++) flags[row] = row % (length + gap) < length;
    cover found = cover_of(flags, size, size);
    free(flags);
    return found;
}

TEST(uploads_of_random_rows_are_exact_or_few_or_at_most_twice_the_rows) {
    uint32_t few = 0, joined = 0;
    for (uint32_t trial = 0; trial < 600; trial++) {
        uint32_t size = 1 + roll(20000), longest = 1U << roll(7), widest = 1U << roll(9), far_in = 2 + roll(200);
        bool *flags = allocate(size, sizeof *flags);
        for (uint32_t row = roll(widest); row < size; row += 1 + roll(roll(far_in) ? widest : 2000)) {
            for (uint32_t left = 1 + roll(longest); left && row < size; left--) flags[row++] = true;
        }
        cover found = cover_of(flags, size, roll(2) ? size : roll(size + 1));
        CHECK(found.ranges <= 8 || found.rows <= 2 * found.changed);
        if (found.runs <= 64) CHECK_EQUAL(found.rows, found.changed);
        /* A call is worth 128 rows, so joining never spends more than that on each that it saves. */
        CHECK_AT_MOST(found.rows - found.changed, 128 * (found.runs - found.ranges));
        few += found.rows > 2 * found.changed;
        joined += found.ranges > 8 && found.ranges < found.runs;
        free(flags);
    }
    CHECK(few > 10 && joined > 10);
}

TEST(up_to_64_runs_are_uploaded_as_they_are_and_more_that_lie_close_in_one_range) {
    CHECK_EQUAL(cover_of_stripes(1, 0, 100).ranges, 0);
    CHECK_EQUAL(cover_of_stripes(1, 100, 0).ranges, 1);
    CHECK_EQUAL(cover_of_stripes(64, 1, 1).ranges, 64);
    CHECK_EQUAL(cover_of_stripes(65, 1, 1).ranges, 1);
    CHECK_EQUAL(cover_of_stripes(1000, 1, 127).ranges, 1);
}

TEST(rows_that_lie_far_apart_are_uploaded_alone) {
    CHECK_EQUAL(cover_of_stripes(1000, 1, 129).rows, 1000);
    CHECK_EQUAL(cover_of_stripes(100, 400, 200).ranges, 100);
}

TEST(the_widest_gap_that_a_pool_can_have_is_not_bridged) {
    myr_bitset set;
    CHECK_OK(myr_bitset_create(&set, MYR_MAX_INSTANCES));
    for (uint32_t row = 0; row < 200; row += 2) myr_bitset_add(&set, row);
    myr_bitset_add(&set, MYR_MAX_INSTANCES - 1);
    uint32_t gap = myr_upload_gap(&set, MYR_MAX_INSTANCES);
    CHECK_EQUAL(myr_next_upload(&set, 0, MYR_MAX_INSTANCES, gap).end, 199);
    CHECK_EQUAL(myr_next_upload(&set, 199, MYR_MAX_INSTANCES, gap).first, MYR_MAX_INSTANCES - 1);
    myr_bitset_destroy(&set);
}
