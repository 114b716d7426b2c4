#include "base/free_ranges.h"

#include "support/alloc_faults.h"
#include "support/check.h"
#include "support/choices.h"

enum { MOST_TAKEN = 40, MOST_ITEMS = 2000 };

/* From a flag for each item: the end of those in use, and the first of the smallest gaps that hold `count`. */
static uint32_t expected_place(const bool *used, uint32_t count, uint32_t *end) {
    for (*end = MOST_ITEMS; *end && !used[*end - 1];) --*end;
    uint32_t best = *end, best_size = UINT32_MAX;
    for (uint32_t i = 0, size = 0; i < *end; i++) {
        if (used[i] && size >= count && size < best_size) {
            best = i - size;
            best_size = size;
        }
        size = used[i] ? 0 : size + 1;
    }
    return best;
}

TEST(ranges_go_into_the_smallest_gap_and_freed_ones_merge) {
    bool used[MOST_ITEMS] = {0};
    myr_range taken[MOST_TAKEN] = {0};
    alloc_faults faults = {.enabled = true};
    myr_free_ranges *ranges = NULL;
    seed_choices(1);
    FAIL_EACH_ALLOCATION(faults, myr_free_ranges_create(NULL, &ranges), CHECK(!ranges));
    CHECK(ranges);
    for (uint32_t step = 0; step < 3000; step++) {
        myr_range *range = &taken[roll(MOST_TAKEN)];
        /* Giving back cannot report a failure, so it must need no memory. */
        size_t bytes = myr_bytes_in_use();
        myr_free_ranges_give(ranges, range->first, range->end - range->first);
        CHECK_EQUAL(myr_bytes_in_use(), bytes);
        memset(used + range->first, 0, range->end - range->first);
        uint32_t count = one_in(3) ? 0 : 1 + roll(12), end, expected = expected_place(used, count, &end);
        CHECK_EQUAL(ranges->end, end);
        CHECK_EQUAL(myr_free_ranges_fit(ranges, count, end), !count || expected < end);
        CHECK(myr_free_ranges_fit(ranges, count, end + count));
        FAIL_EACH_ALLOCATION(faults, myr_free_ranges_take(ranges, count, &range->first), CHECK_EQUAL(ranges->end, end));
        CHECK_EQUAL(range->first, count ? expected : 0);
        range->end = range->first + count;
        memset(used + range->first, 1, count);
        if (!one_in(50)) continue;
        myr_free_ranges *copy = NULL;
        FAIL_EACH_ALLOCATION(faults, myr_free_ranges_create(ranges, &copy), CHECK(!copy));
        CHECK(copy);
        myr_free_ranges_destroy(ranges);
        ranges = copy;
    }
    CHECK(!myr_free_ranges_fit(ranges, UINT32_MAX, UINT32_MAX));
    myr_free_ranges_destroy(ranges);
    myr_free_ranges_destroy(NULL);
}
