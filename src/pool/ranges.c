#include "pool/ranges.h"

uint32_t myr_take_ranges(myr_bitset *rows, uint32_t first, uint32_t end, myr_range ranges[MYR_MAX_RANGES]) {
    myr_range start = myr_next_run(rows, first, end);
    if (start.first == end) return 0;

    uint32_t gaps[32] = {0};
    for (myr_range run = start, next; (next = myr_next_run(rows, run.end, end)).first < end; run = next) {
        gaps[myr_size_class(next.first - run.end)]++;
    }
    /* Keep the gaps of the largest classes open, as many as the limit allows. */
    for (uint32_t left = MYR_MAX_RANGES - 1, size = 32; size-- > 0; left -= gaps[size])
        gaps[size] = MYR_MIN(gaps[size], left);

    myr_range *last = ranges;
    *last = start;
    for (myr_range next; (next = myr_next_run(rows, last->end, end)).first < end; last->end = next.end) {
        uint32_t *open = &gaps[myr_size_class(next.first - last->end)];
        if (*open == 0) continue;
        --*open;
        *++last = next;
    }
    myr_bitset_remove_range(rows, first, end);
    return (uint32_t)(last - ranges) + 1;
}

uint32_t myr_take_runs(myr_bitset *rows, uint32_t first, uint32_t end, myr_range runs[MYR_MAX_RANGES]) {
    uint32_t count = 0;
    for (myr_range run; count < MYR_MAX_RANGES && (run = myr_next_run(rows, first, end)).first < end; first = run.end) {
        myr_bitset_remove_range(rows, run.first, run.end);
        runs[count++] = run;
    }
    return count;
}
