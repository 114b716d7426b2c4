/* The change feed of one column, for callers outside the library. */
#include "pool/tracker.h"

#include "pool/feed.h"
#include "pool/indices.h"
#include "pool/ranges.h"

struct myr_tracker {
    myr_pool *pool;
    uint32_t column;
    bool had_column; /* when changes were last taken */
    myr_list feeds;  /* one; it goes with its block when the pool's instances are replaced */
};

static myr_status check_column(const myr_pool *pool, uint32_t column) {
    MYR_TRY(myr_pool_check_indexed(pool));
    return myr_layout_check_column(&pool->layout, column);
}

myr_status myr_tracker_create(myr_pool *pool, uint32_t column, myr_tracker **tracker) {
    MYR_TRY(check_column(pool, column));
    myr_tracker *created = myr_duplicate(&(myr_tracker){.pool = pool, .column = column}, 1, sizeof *created);
    if (!created) return MYR_ERROR_OUT_OF_MEMORY;
    *tracker = created;
    return MYR_OK;
}

void myr_tracker_destroy(myr_tracker *tracker) {
    if (!tracker) return;
    myr_caches_destroy_of_owner(&tracker->feeds);
    myr_release(tracker);
}

static myr_status take(myr_tracker *tracker, bool exact, myr_range ranges[MYR_MAX_RANGES], uint32_t *range_count) {
    uint32_t column = tracker->column;
    MYR_TRY(check_column(tracker->pool, column));
    myr_block *block = tracker->pool->only_block;
    myr_feed *feed = myr_feed_ensure(sizeof *feed, block, &tracker->feeds, MYR_COLUMN_BIT(column), myr_feed_release);
    if (!feed) return MYR_ERROR_OUT_OF_MEMORY;
    MYR_TRY(myr_feed_update(feed));
    if (block->storage.columns[column]) {
        *range_count = (exact ? myr_take_runs : myr_take_ranges)(&feed->changed[column], 0, block->initialized, ranges);
    } else {
        /* A copy or a snapshot without the column has put every row back to its initial value. */
        ranges[0] = (myr_range){0, block->storage.capacity};
        *range_count = tracker->had_column && block->storage.capacity;
    }
    tracker->had_column = block->storage.columns[column];
    return MYR_OK;
}

myr_status myr_tracker_take_changes(myr_tracker *tracker, myr_range ranges[MYR_MAX_RANGES], uint32_t *range_count) {
    return take(tracker, false, ranges, range_count);
}

myr_status myr_tracker_take_runs(myr_tracker *tracker, myr_range runs[MYR_MAX_RANGES], uint32_t *run_count) {
    return take(tracker, true, runs, run_count);
}
