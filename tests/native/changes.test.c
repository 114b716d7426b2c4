#include "pool/feed.h"
#include "pool/pool.h"
#include "pool/ranges.h"
#include "support/choices.h"
#include "support/pools.h"

#include <stdlib.h>

enum { ROWS = 20000 };

static uint32_t next_gap(uint32_t widest) {
    return 1 + roll(1 + roll(widest));
}

/* Returns the number of runs in [first, end). */
static uint32_t scatter(myr_bitset *set, bool *members, uint32_t first, uint32_t end, uint32_t widest_gap) {
    uint32_t runs = 0;
    for (uint32_t row = roll(3); row < ROWS; row += next_gap(widest_gap)) {
        for (uint32_t left = 1 + roll(4); left > 0 && row < ROWS; left--, row++) {
            runs += row >= first && row < end && (row == first || !members[row - 1]);
            members[row] = true;
            myr_bitset_add(set, row);
        }
    }
    return runs;
}

TEST(ranges_are_exact_up_to_the_limit_and_past_it_bridge_the_smallest_gaps) {
    uint32_t bridged_rounds = 0;
    for (uint32_t round = 0; round < 60; round++) {
        bool *members = allocate(ROWS, sizeof *members);
        myr_range *ranges = allocate(MYR_MAX_RANGES, sizeof *ranges);
        myr_bitset set;
        CHECK_OK(myr_bitset_create(&set, ROWS));
        uint32_t first = roll(100), end = ROWS - roll(100), runs = scatter(&set, members, first, end, 1 + round * 5);
        uint32_t count = myr_take_ranges(&set, first, end, ranges), widest_bridged = 0, narrowest_open = ROWS;
        CHECK_EQUAL(count, MYR_MIN(runs, MYR_MAX_RANGES));
        for (uint32_t i = 0; i < count; i++) {
            CHECK(ranges[i].first >= (i ? ranges[i - 1].end + 1 : first) && ranges[i].end <= end);
            CHECK(members[ranges[i].first] && members[ranges[i].end - 1]);
            if (i) narrowest_open = MYR_MIN(narrowest_open, ranges[i].first - ranges[i - 1].end);
            for (uint32_t row = ranges[i].first, gap = 0; row < ranges[i].end; members[row++] = false) {
                gap = members[row] ? 0 : gap + 1;
                widest_bridged = MYR_MAX(widest_bridged, gap);
            }
        }
        CHECK(runs > MYR_MAX_RANGES ? widest_bridged < 2 * narrowest_open : widest_bridged == 0);
        for (uint32_t row = 0; row < ROWS; row++)
            CHECK(myr_bitset_has(&set, row) == members[row] && !(members[row] && row >= first && row < end));
        CHECK_EQUAL(myr_take_ranges(&set, first, end, ranges), 0);
        bridged_rounds += runs > MYR_MAX_RANGES;
        myr_bitset_destroy(&set);
        free(ranges);
        free(members);
    }
    CHECK(bridged_rounds > 10 && bridged_rounds < 50);
}

TEST(each_feed_sees_every_change_whenever_it_asks) {
    myr_pool *pool = create_pool(0, 0.3);
    myr_handle *handles = add_line(pool, 100, NULL);
    myr_list owners[2] = {0};
    myr_feed *feeds[2];
    for (int i = 0; i < 2; i++) {
        feeds[i] = myr_feed_create(sizeof(myr_feed), pool->only_block, &owners[i], MYR_COLUMN_BIT(MYR_COLUMN_MATRIX),
                                   myr_feed_release);
        CHECK_OK(myr_feed_update(feeds[i]));
        CHECK_EQUAL(myr_bitset_count(feeds[i]->changed), 100);
        myr_bitset_clear(feeds[i]->changed);
    }
    move_to(pool, handles[7], 1, 2, 3);
    CHECK_OK(myr_feed_update(feeds[0]));
    CHECK_EQUAL(myr_bitset_next(feeds[0]->changed, 0), 7);
    myr_bitset_clear(feeds[0]->changed);
    move_to(pool, handles[9], 1, 2, 3);
    CHECK_OK(myr_pool_reserve(pool, 1000));
    for (int i = 0; i < 2; i++) {
        CHECK_OK(myr_feed_update(feeds[i]));
        CHECK_EQUAL(myr_bitset_count(feeds[i]->changed), 1 + i);
    }
    myr_pool_destroy(pool);
    CHECK(!owners[0].first && !owners[1].first);
    free(handles);
}

TEST(a_tracker_needs_no_memory_to_report_an_edit_that_succeeded) {
    myr_pool *pool = create_pool(0, 0);
    myr_tracker *tracker, *refused;
    myr_range ranges[MYR_MAX_RANGES];
    uint32_t count;
    CHECK_OK(myr_tracker_create(pool, MYR_COLUMN_MATRIX, &tracker));
    CHECK_OK(myr_tracker_create(pool, MYR_COLUMN_MATRIX, &refused));
    CHECK_OK(myr_tracker_take_changes(tracker, ranges, &count));
    /* This leaves a second feed, which has no room for marks yet. */
    fail_allocation_after(1);
    CHECK_EQUAL(myr_tracker_take_changes(refused, ranges, &count), MYR_ERROR_OUT_OF_MEMORY);
    for (uint32_t step = 0; step < 3; step++) {
        uint32_t first = myr_pool_count(pool);
        if (step == 1) CHECK_OK(myr_pool_reserve(pool, 1000));
        free(add_line(pool, step == 2 ? 5000 : 1, NULL));
        fail_allocation_after(0);
        myr_status status = myr_tracker_take_changes(tracker, ranges, &count);
        fail_allocation_after(-1);
        CHECK_OK(status);
        CHECK(count == 1 && ranges[0].first == first && ranges[0].end == myr_pool_count(pool));
    }
    myr_tracker_destroy(tracker);
    myr_tracker_destroy(refused);
    myr_pool_destroy(pool);
}
