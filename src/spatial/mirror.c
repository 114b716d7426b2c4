#include "spatial/mirror.h"

static myr_feed *feed_of(const myr_draw_list *mirror) {
    return MYR_CONTAINER(mirror->feeds.first, myr_feed, cache.of_owner);
}

myr_status myr_mirror_create(myr_mesh *mesh, myr_block *block, myr_columns columns, myr_draw_list **mirror) {
    myr_draw_list *list;
    MYR_TRY(myr_draw_list_create(mesh, columns | MYR_COLUMN_BIT(MYR_COLUMN_MATRIX), &list));
    myr_columns followed = list->wanted | MYR_COLUMN_BIT(MYR_COLUMN_VISIBLE);
    if (!myr_feed_create(sizeof(myr_feed), block, &list->feeds, followed, myr_feed_release)) {
        myr_draw_list_destroy(list);
        return MYR_ERROR_OUT_OF_MEMORY;
    }
    *mirror = list;
    return MYR_OK;
}

myr_block *myr_mirror_block(const myr_draw_list *mirror) {
    return feed_of(mirror) ? feed_of(mirror)->block : NULL;
}

/* Marks the rows that have joined or left the subsets. */
static myr_status follow_subsets(myr_draw_list *mirror, const myr_block *block, myr_bitset *stale) {
    const myr_bitset *now = myr_mesh_subset_rows(mirror->mesh, block);
    myr_bitset *before = &mirror->subset_rows;
    if (now || before->word_count) MYR_TRY(myr_bitset_resize(before, block->storage.capacity));
    MYR_EACH_ROW(row, before, 0, MYR_NONE) {
        if (myr_is_in_subset(now, row)) continue;
        myr_bitset_add(stale, row);
        myr_bitset_remove(before, row);
    }
    if (!now) return MYR_OK;
    MYR_EACH_ROW(row, now, 0, MYR_NONE) {
        if (!myr_bitset_has(before, row)) myr_bitset_add(stale, row);
    }
    myr_bitset_merge(before, now);
    return MYR_OK;
}

static myr_status copy_matrices(myr_draw_list *mirror, myr_feed *feed, uint32_t min_capacity) {
    const myr_block *block = feed->block;
    myr_drawn_column *matrices = &mirror->columns[MYR_COLUMN_MATRIX];
    myr_bitset *stale = &feed->changed[MYR_COLUMN_MATRIX];
    uint32_t capacity = MYR_MAX(block->storage.capacity, min_capacity);
    if (!matrices->owned || matrices->capacity != capacity) {
        MYR_TRY(myr_draw_list_allocate(mirror, MYR_COLUMN_MATRIX, capacity));
        myr_bitset_add_range(stale, 0, block->initialized);
    }
    myr_bitset_merge(stale, &feed->changed[MYR_COLUMN_VISIBLE]);
    MYR_TRY(follow_subsets(mirror, block, stale));

    const float *visible = block->storage.columns[MYR_COLUMN_VISIBLE];
    MYR_EACH_ROW(row, stale, 0, block->initialized) {
        bool hidden = (visible && visible[row] == 0) || myr_is_in_subset(&mirror->subset_rows, row);
        memcpy(matrices->values + (size_t)row * MYR_MATRIX_FLOATS,
               hidden ? MYR_ZERO_SCALE : myr_block_matrix(block, row), sizeof MYR_ZERO_SCALE);
    }
    return MYR_OK;
}

static myr_status share_column(myr_draw_list *mirror, const myr_block *block, uint32_t column) {
    myr_drawn_column *drawn = &mirror->columns[column];
    uint32_t capacity = block->storage.capacity;
    MYR_TRY(myr_bitset_resize(&drawn->changed, capacity));
    if (drawn->capacity != capacity) myr_bitset_add_range(&drawn->changed, 0, capacity);
    drawn->values = block->storage.columns[column];
    drawn->capacity = capacity;
    return MYR_OK;
}

myr_status myr_mirror_update(myr_draw_list *mirror, uint32_t min_capacity) {
    myr_feed *feed = feed_of(mirror);
    mirror->count = mirror->present = 0;
    if (!feed) return MYR_OK;
    const myr_block *block = feed->block;
    myr_columns present = mirror->wanted & mirror->mesh->pool->layout.in_use;
    MYR_TRY(myr_mesh_update_subset_rows(mirror->mesh));
    bool copied = mirror->columns[MYR_COLUMN_MATRIX].owned || block->storage.capacity < min_capacity ||
                  block->storage.columns[MYR_COLUMN_VISIBLE] || myr_mesh_subset_rows(mirror->mesh, block);
    MYR_TRY(myr_feed_update(feed));
    MYR_EACH_COLUMN(column, present) {
        MYR_TRY(copied && column == MYR_COLUMN_MATRIX ? copy_matrices(mirror, feed, min_capacity)
                                                      : share_column(mirror, block, column));
        myr_bitset_merge(&mirror->columns[column].changed, &feed->changed[column]);
    }
    MYR_EACH_COLUMN(column, feed->columns) myr_bitset_clear(&feed->changed[column]);
    mirror->present = present;
    mirror->count = block->count;
    return MYR_OK;
}
