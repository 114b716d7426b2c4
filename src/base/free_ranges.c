#include "base/free_ranges.h"

myr_status myr_free_ranges_create(const myr_free_ranges *source, myr_free_ranges **ranges) {
    myr_free_ranges *created = myr_duplicate(source ? source : &(myr_free_ranges){0}, 1, sizeof *created);
    if (!created) return MYR_ERROR_OUT_OF_MEMORY;
    created->gaps.items = myr_duplicate(created->gaps.items, created->gaps.capacity, sizeof(myr_range));
    if (!created->gaps.items) {
        myr_release(created);
        return MYR_ERROR_OUT_OF_MEMORY;
    }
    *ranges = created;
    return MYR_OK;
}

void myr_free_ranges_destroy(myr_free_ranges *ranges) {
    if (ranges) myr_release(ranges->gaps.items);
    myr_release(ranges);
}

static myr_range *smallest_gap(const myr_free_ranges *ranges, uint32_t count) {
    myr_range *best = NULL;
    for (myr_range *gap = ranges->gaps.items; gap < ranges->gaps.items + ranges->gaps.count; gap++) {
        uint32_t size = gap->end - gap->first;
        if (size == count) return gap;
        if (size > count && (!best || size < best->end - best->first)) best = gap;
    }
    return best;
}

static void remove_gap(myr_free_ranges *ranges, myr_range *gap) {
    memmove(gap, gap + 1, (size_t)(ranges->gaps.items + --ranges->gaps.count - gap) * sizeof *gap);
}

bool myr_free_ranges_fit(const myr_free_ranges *ranges, uint32_t count, uint32_t limit) {
    return (uint64_t)ranges->end + count <= limit || smallest_gap(ranges, count);
}

myr_status myr_free_ranges_take(myr_free_ranges *ranges, uint32_t count, uint32_t *first) {
    *first = 0;
    if (!count) return MYR_OK;
    /* There are never more gaps than taken ranges, so giving one back needs no memory. */
    MYR_TRY(MYR_RESERVE(ranges->gaps, ranges->taken + 1));
    myr_range *gap = smallest_gap(ranges, count);
    uint32_t *start = gap ? &gap->first : &ranges->end;
    *first = *start;
    *start += count;
    if (gap && gap->first == gap->end) remove_gap(ranges, gap);
    ranges->taken++;
    return MYR_OK;
}

void myr_free_ranges_give(myr_free_ranges *ranges, uint32_t first, uint32_t count) {
    if (!count) return;
    myr_range freed = {first, first + count}, *gaps = ranges->gaps.items, *next = gaps + ranges->gaps.count;
    while (next > gaps && next[-1].first > first) next--;
    if (next < gaps + ranges->gaps.count && next->first == freed.end) {
        freed.end = next->end;
        remove_gap(ranges, next);
    }
    if (next > gaps && next[-1].end == first) {
        freed.first = next[-1].first;
        remove_gap(ranges, --next);
    }
    ranges->taken--;
    if (freed.end == ranges->end) {
        ranges->end = freed.first;
        return;
    }
    memmove(next + 1, next, (size_t)(gaps + ranges->gaps.count++ - next) * sizeof *next);
    *next = freed;
}
