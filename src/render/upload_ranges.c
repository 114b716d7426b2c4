#include "render/upload_ranges.h"

#include "pool/ranges.h"

enum {
    ROWS_PER_CALL = 128, /* in Chromium, a call costs as much as about 8 kB more in another */
    EXACT_RUNS = 64,     /* so few are never joined */
    FEW_RANGES = 8,
    SIZE_CLASSES = 25, /* enough for MYR_MAX_INSTANCES */
};

uint32_t myr_upload_gap(const myr_bitset *rows, uint32_t end) {
    myr_range run = myr_next_run(rows, 0, end);
    if (run.end == end) return 1;
    uint32_t gaps[SIZE_CLASSES] = {0}, gap_rows[SIZE_CLASSES] = {0}, calls = 1, changed = run.end - run.first;
    for (myr_range next; (next = myr_next_run(rows, run.end, end)).first < end; run = next, calls++) {
        uint32_t gap = next.first - run.end;
        gaps[myr_size_class(gap)]++;
        gap_rows[myr_size_class(gap)] += gap;
        changed += next.end - next.first;
    }
    if (calls <= EXACT_RUNS) return 1;

    uint32_t best = 1, least_cost = calls * ROWS_PER_CALL, bridged = 0;
    for (uint32_t size = 0; size < SIZE_CLASSES; size++) {
        calls -= gaps[size];
        bridged += gap_rows[size];
        uint32_t cost = calls * ROWS_PER_CALL + bridged;
        if (cost >= least_cost || (bridged > changed && calls > FEW_RANGES)) continue;
        least_cost = cost;
        best = 2U << size;
    }
    return best;
}

myr_range myr_next_upload(const myr_bitset *rows, uint32_t from, uint32_t end, uint32_t gap) {
    myr_range range = myr_next_run(rows, from, end);
    for (myr_range next; gap > 1 && (next = myr_next_run(rows, range.end, end)).first < end; range.end = next.end) {
        if (next.first - range.end >= gap) break;
    }
    return range;
}
