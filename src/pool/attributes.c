/* Adding and removing the custom attributes of a pool that may have instances. */
#include "pool/feed.h"
#include "pool/growth.h"

enum { ATTRIBUTES_END = MYR_COLUMN_ATTRIBUTE + MYR_MAX_ATTRIBUTES };

/* The attribute columns from `first` on mean something else now, so what was derived from them starts again. */
static void restart_feeds(myr_pool *pool, uint32_t first) {
    myr_columns changed = MYR_COLUMN_BIT(ATTRIBUTES_END) - MYR_COLUMN_BIT(first);
    MYR_EACH_BLOCK(block, pool) {
        MYR_EACH(myr_feed, feed, block->feeds, cache.of_source) {
            if (!(feed->columns & changed)) continue;
            feed->started = false;
            if (!feed->kept_on_restart) myr_cache_destroy(&feed->cache);
        }
    }
}

myr_status myr_pool_add_attribute(myr_pool *pool, const myr_attribute_desc *attribute) {
    myr_layout *layout = &pool->layout, before = *layout;
    uint32_t column = MYR_COLUMN_ATTRIBUTE + layout->attribute_count;
    if (!layout->attributes) layout->attributes = myr_alloc_zeroed(1, sizeof *layout->attributes);
    myr_status status = layout->attributes ? myr_layout_add_attribute(layout, attribute) : MYR_ERROR_OUT_OF_MEMORY;
    if (status == MYR_OK) status = myr_pool_use_columns(pool, MYR_COLUMN_BIT(column));
    if (status == MYR_OK) {
        layout->attributes_changed = true;
        restart_feeds(pool, column);
    } else {
        if (!before.attributes) myr_release(layout->attributes);
        *layout = before;
    }
    return status;
}

/* Moves the attribute after `column` into its place. */
static void move_down(myr_pool *pool, uint32_t column) {
    myr_attribute_table *table = pool->layout.attributes;
    uint32_t i = column - MYR_COLUMN_ATTRIBUTE;
    memcpy(table->names[i], table->names[i + 1], sizeof *table->names);
    memcpy(table->initials[i], table->initials[i + 1], sizeof *table->initials);
    table->ids[i] = table->ids[i + 1];
    pool->layout.widths[column] = pool->layout.widths[column + 1];
    MYR_EACH_BLOCK(block, pool) {
        myr_storage *storage = &block->storage;
        storage->columns[column] = storage->columns[column + 1];
        storage->changed[column] = storage->changed[column + 1];
        storage->columns[column + 1] = NULL;
        storage->changed[column + 1] = (myr_bitset){0};
    }
}

myr_status myr_pool_remove_attribute(myr_pool *pool, uint32_t column) {
    myr_layout *layout = &pool->layout;
    if (column - MYR_COLUMN_ATTRIBUTE >= layout->attribute_count)
        return myr_fail(MYR_ERROR_NO_SUCH_COLUMN, "attribute column", column);
    layout->attributes_changed = true;
    uint32_t last = MYR_COLUMN_ATTRIBUTE + --layout->attribute_count;
    restart_feeds(pool, column);
    MYR_EACH_BLOCK(block, pool) myr_block_drop_column(block, column);
    for (; column < last; column++) move_down(pool, column);
    myr_pool_drop_column(pool, last);
    return MYR_OK;
}
