#include "spatial/instance_texels.h"

#include "base/doubles.h"
#include "pool/feed.h"
#include "pool/ranges.h"

struct myr_texel_tracker {
    myr_list feeds;      /* one; it goes when the pool's instances are replaced, or its attributes change */
    myr_columns columns; /* the lowest is always in use */
};

static myr_status create_tracker(myr_columns columns, myr_texel_tracker **tracker) {
    *tracker = myr_duplicate(&(myr_texel_tracker){.columns = columns}, 1, sizeof **tracker);
    return *tracker ? MYR_OK : MYR_ERROR_OUT_OF_MEMORY;
}

myr_status myr_texel_tracker_create(myr_texel_tracker **tracker) {
    return create_tracker((MYR_COLUMN_BIT(MYR_COLUMN_HANDLE) - 1) & ~MYR_COLUMN_BIT(MYR_COLUMN_VISIBLE), tracker);
}

myr_status myr_playback_tracker_create(myr_texel_tracker **tracker) {
    return create_tracker(MYR_COLUMN_BIT(MYR_COLUMN_MODEL) | MYR_COLUMN_BIT(MYR_COLUMN_PLAYBACK), tracker);
}

void myr_texel_tracker_destroy(myr_texel_tracker *tracker) {
    myr_caches_destroy_of_owner(&tracker->feeds);
    myr_release(tracker);
}

myr_status myr_texel_tracker_take_changes(myr_texel_tracker *tracker, myr_pool *pool, myr_range ranges[MYR_MAX_RANGES],
                                          uint32_t *range_count) {
    const myr_columns columns = tracker->columns;
    const uint32_t lowest = myr_lowest_bit(columns);
    myr_feed *feed = myr_feed_ensure(sizeof *feed, pool->only_block, &tracker->feeds, columns, myr_feed_release);
    if (!feed) return MYR_ERROR_OUT_OF_MEMORY;
    MYR_TRY(myr_feed_update(feed));
    myr_bitset *changed = &feed->changed[lowest];
    MYR_EACH_COLUMN(column, columns & pool->layout.in_use & ~MYR_COLUMN_BIT(lowest)) {
        myr_bitset_merge(changed, &feed->changed[column]);
        myr_bitset_clear(&feed->changed[column]);
    }
    *range_count = myr_take_ranges(changed, 0, pool->only_block->count, ranges);
    return MYR_OK;
}

/* Copies a column into the texels, from float `offset` of each row on. */
static void write_column(const myr_pool *pool, uint32_t column, myr_range rows, uint32_t offset, float *texels) {
    const myr_layout *layout = &pool->layout;
    size_t stride = 4 * (MYR_FIRST_ATTRIBUTE_TEXEL + layout->attribute_count), width = layout->widths[column];
    bool stored = myr_layout_uses(layout, column);
    const float *from =
        stored ? myr_block_row(pool->only_block, layout, column, rows.first) : myr_layout_initial(layout, column);
    for (uint32_t row = rows.first; row < rows.end; row++, texels += stride, from += stored ? width : 0)
        myr_copy_row(texels + offset, from, (uint32_t)width);
}

static void write_matrix_rows(const float matrix[16], float rows[MYR_AFFINE_FLOATS]) {
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) rows[row * 4 + column] = matrix[column * 4 + row];
    }
}

void myr_pool_write_texels(const myr_pool *pool, uint32_t first, uint32_t end, float *texels) {
    uint32_t attribute_count = pool->layout.attribute_count;
    float *texel = texels;
    for (uint32_t row = first; row < end; row++) {
        write_matrix_rows(myr_block_matrix(pool->only_block, row), texel);
        texel += 4 * MYR_FIRST_ATTRIBUTE_TEXEL;
        /* What a vertex attribute has for the components that it lacks. */
        for (uint32_t i = 0; i < attribute_count; i++, texel += 4)
            memcpy(texel, (float[4]){0, 0, 0, 1}, 4 * sizeof *texel);
    }
    myr_range rows = {first, end};
    write_column(pool, MYR_COLUMN_COLOR, rows, 4 * MYR_COLOR_TEXEL, texels);
    write_column(pool, MYR_COLUMN_OPACITY, rows, 4 * MYR_COLOR_TEXEL + 3, texels);
    for (uint32_t i = 0; i < attribute_count; i++)
        write_column(pool, MYR_COLUMN_ATTRIBUTE + i, rows, 4 * (MYR_FIRST_ATTRIBUTE_TEXEL + i), texels);
}
