/* The change feed, through which everything that is derived from a block learns what to do again.
 *
 * A write marks one bit in its block, however many feeds there are. When one feed is updated, the marks are passed on
 * to all. Each consumer clears its own as it deals with them. Moving the count marks nothing. */
#pragma once

#include "base/cache.h"
#include "pool/block.h"

/* The first member of the struct that holds what the consumer derives. It goes with its block or with its owner. */
typedef struct myr_feed {
    myr_cache cache;
    myr_block *block;
    myr_columns columns;
    bool started;
    bool kept_on_restart; /* a change of attributes clears `started` and leaves its destruction to the consumer */
    myr_bitset *changed;  /* by column, up to the highest that is followed */
} myr_feed;

/* Allocates `size` zeroed bytes that start with a feed. `release` is myr_feed_release, or calls it. */
void *myr_feed_create(size_t size, myr_block *block, myr_list *owner, myr_columns columns,
                      void (*release)(myr_cache *));
void myr_feed_release(myr_cache *cache);
/* Brings `changed` up to date, with room for every row in each followed column that the block has. The first update
 * marks all rows that were ever written. */
myr_status myr_feed_update(myr_feed *feed);
/* Gives the block's feeds room for that many rows. */
myr_status myr_feeds_resize(myr_block *block, uint32_t capacity);
/* Whether nothing has happened to a block since its feed's consumer dealt with `count` rows. This is much quicker
 * than an update of the feed. */
bool myr_feed_is_idle(const myr_feed *feed, uint32_t count);

static inline void *myr_feed_find(const myr_block *block, const myr_list *owner) {
    return myr_cache_find(&block->feeds, owner);
}

/* Finds the owner's feed, or creates it. NULL when memory is exhausted. */
static inline void *myr_feed_ensure(size_t size, myr_block *block, myr_list *owner, myr_columns columns,
                                    void (*release)(myr_cache *)) {
    void *feed = myr_feed_find(block, owner);
    return feed ? feed : myr_feed_create(size, block, owner, columns, release);
}
