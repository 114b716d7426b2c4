#include "pool/feed.h"

void *myr_feed_create(size_t size, myr_block *block, myr_list *owner, myr_columns columns,
                      void (*release)(myr_cache *)) {
    size_t sets = 32 - (size_t)__builtin_clz(columns);
    myr_feed *feed = myr_cache_create(size + sets * sizeof(myr_bitset), &block->feeds, owner, release);
    if (!feed) return NULL;
    feed->changed = (myr_bitset *)((char *)feed + size);
    feed->block = block;
    feed->columns = columns;
    return feed;
}

void myr_feed_release(myr_cache *cache) {
    myr_feed *feed = (myr_feed *)cache;
    MYR_EACH_COLUMN(column, feed->columns) myr_bitset_destroy(&feed->changed[column]);
}

myr_status myr_feeds_resize(myr_block *block, uint32_t capacity) {
    MYR_EACH(myr_feed, feed, block->feeds, cache.of_source) {
        MYR_EACH_COLUMN(column, feed->started ? feed->columns : 0) {
            if (block->storage.columns[column]) MYR_TRY(myr_bitset_resize(&feed->changed[column], capacity));
        }
    }
    return MYR_OK;
}

static myr_status pass_on(myr_block *block, uint32_t column) {
    myr_bitset *changed = &block->storage.changed[column];
    if (myr_bitset_is_empty(changed)) return MYR_OK;
    MYR_EACH(myr_feed, feed, block->feeds, cache.of_source) {
        if (!feed->started || !(feed->columns & MYR_COLUMN_BIT(column))) continue;
        MYR_TRY(myr_bitset_resize(&feed->changed[column], block->storage.capacity));
        myr_bitset_merge(&feed->changed[column], changed);
    }
    myr_bitset_clear(changed);
    return MYR_OK;
}

myr_status myr_feed_update(myr_feed *feed) {
    myr_block *block = feed->block;
    myr_block_wipe_holes(block);
    MYR_EACH_COLUMN(column, feed->columns) {
        if (!block->storage.columns[column]) continue;
        MYR_TRY(myr_bitset_resize(&feed->changed[column], block->storage.capacity));
        MYR_TRY(pass_on(block, column));
        if (!feed->started) myr_bitset_add_range(&feed->changed[column], 0, block->initialized);
    }
    feed->started = true;
    return MYR_OK;
}

bool myr_feed_is_idle(const myr_feed *feed, uint32_t count) {
    const myr_block *block = feed->block;
    MYR_EACH_COLUMN(column, feed->columns) {
        if (!myr_bitset_is_empty(&block->storage.changed[column]) || !myr_bitset_is_empty(&feed->changed[column]))
            return false;
    }
    return feed->started && count == block->count;
}
