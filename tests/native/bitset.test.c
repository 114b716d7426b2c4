#include "base/bitset.h"
#include "support/check.h"
#include "support/choices.h"

enum { MOST_ROWS = 9000 }; /* past two summary words */

static bool members[MOST_ROWS];

static void check_members(const myr_bitset *set, uint32_t size) {
    uint32_t count = 0, next = MYR_NONE, absent = size;
    CHECK(myr_bitset_is_valid(set));
    for (uint32_t row = size; row-- > 0;) {
        count += members[row];
        *(members[row] ? &next : &absent) = row;
        CHECK(myr_bitset_has(set, row) == members[row]);
        if (row % 7) continue;
        CHECK_EQUAL(myr_bitset_next(set, row), next);
        CHECK_EQUAL(myr_bitset_next_absent(set, row, size), absent);
    }
    CHECK_EQUAL(myr_bitset_count(set), count);
}

static uint32_t near_a_word_boundary(uint32_t size) {
    uint32_t row = roll(2) ? roll(size + 1) : roll(size / 64 + 1) * 64 + roll(2);
    return MYR_MIN(row, size);
}

static void edit(myr_bitset *set, uint32_t size) {
    uint32_t first = near_a_word_boundary(size), end = near_a_word_boundary(size), row = roll(size);
    bool adding = roll(2);
    (adding ? myr_bitset_add_range : myr_bitset_remove_range)(set, first, end);
    for (uint32_t i = first; i < end; i++) members[i] = adding;
    members[row] = roll(2);
    (members[row] ? myr_bitset_add : myr_bitset_remove)(set, row);
    uint32_t rows[11], count = roll(COUNT_OF(rows) + 1);
    for (uint32_t i = 0; i < count; i++) {
        rows[i] = roll(4) ? roll(size) : MYR_NONE;
        if (rows[i] != MYR_NONE) members[rows[i]] = true;
    }
    (adding ? myr_bitset_add_rows : myr_bitset_add_rows_unsummarized)(set, rows, count);
    if (!adding) myr_bitset_summarize(set);
}

static void take_some(myr_bitset *set, uint32_t size) {
    uint32_t rows[150], most = roll(COUNT_OF(rows) + 1), lowest = 0, seen = 0;
    while (lowest < size && !members[lowest]) lowest++;
    uint32_t count = myr_bitset_take(set, roll(lowest + 1), most, rows);
    for (uint32_t row = lowest; row < size && seen < most; row++) {
        if (members[row]) CHECK_EQUAL(rows[seen++], row);
        members[row] = false;
    }
    CHECK_EQUAL(count, seen);
}

TEST(a_bitset_follows_an_array_of_flags) {
    static uint32_t rows[MOST_ROWS + MYR_DRAIN_SLACK];
    static const uint32_t sizes[] = {1, 63, 64, 65, 4095, 4096, 4097, MOST_ROWS};
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++) {
        myr_bitset set;
        CHECK_OK(myr_bitset_create(&set, sizes[i]));
        for (uint32_t step = 0; step < 100; step++) {
            (roll(4) ? edit : take_some)(&set, sizes[i]);
            check_members(&set, sizes[i]);
        }
        uint32_t count = myr_bitset_drain(&set, rows), seen = 0;
        for (uint32_t row = 0; row < sizes[i]; row++) {
            if (members[row]) CHECK_EQUAL(rows[seen++], row);
            members[row] = false;
        }
        CHECK_EQUAL(count, seen);
        check_members(&set, sizes[i]);
        myr_bitset_destroy(&set);
    }
}

TEST(resizing_a_bitset_keeps_the_members_that_fit) {
    myr_bitset set = {0};
    CHECK_EQUAL(myr_bitset_next(&set, 0), MYR_NONE);
    CHECK_OK(myr_bitset_resize(&set, 5000));
    myr_bitset_add_range(&set, 100, 5000);
    CHECK_OK(myr_bitset_resize(&set, 9000));
    CHECK_EQUAL(myr_bitset_count(&set), 4900);
    CHECK_OK(myr_bitset_resize(&set, 128));
    CHECK_EQUAL(myr_bitset_count(&set), 28);
    myr_bitset_destroy(&set);
}
