#include "spatial/block_index.h"

#include "spatial/tree_search.h"
#include "spatial/volumes.h"

/* Costs are in rows of a flat pass. */
enum {
    BUILD_COST = 40,     /* for each row of the block */
    LOOSE_COST = 10,     /* for each loose row in each search */
    CHANGE_COST = 200,   /* by which each changed row puts off the next build */
    SMALLEST_TREE = 256, /* rows */
    LARGEST_CHEAP_EXTENT = 16384,
};

static void release(myr_cache *cache) {
    myr_block_index *index = (myr_block_index *)cache;
    myr_tree_destroy(&index->tree);
    myr_bitset_destroy(&index->loose);
    myr_bitset_destroy(&index->found);
    myr_feed_release(cache);
}

static void drop_tree(myr_block_index *index) {
    myr_tree_destroy(&index->tree);
    myr_bitset_clear(&index->loose);
    index->until_build = (int64_t)index->spheres->count * BUILD_COST;
}

static void forget_rows_from(myr_block_index *index, uint32_t first) {
    for (uint32_t row = first; row < MYR_MIN(index->count, index->tree.row_count); row++)
        myr_tree_remove(&index->tree, row);
    myr_bitset_remove_range(&index->loose, first, index->count);
    index->count = first;
}

/* Each changed row stays in its leaf if it still fits, and is otherwise loose. */
static void refit(myr_block_index *index, const myr_bitset *changed) {
    MYR_EACH_ROW(row, changed, 0, MYR_NONE) {
        const float *sphere = myr_sphere_at(index->spheres, row);
        bool loose = !myr_tree_refit(&index->tree, row, sphere) && myr_sphere_is_shown(sphere);
        (loose ? myr_bitset_add : myr_bitset_remove)(&index->loose, row);
    }
    bool degraded = index->tree.leaf_growth > (float)index->tree.leaf_count;
    if (degraded || myr_bitset_count(&index->loose) * LOOSE_COST > index->count) drop_tree(index);
}

static void apply_changes(myr_block_index *index) {
    myr_bitset *changed = myr_collect_changed_spheres(&index->feed, index->count);
    uint32_t changes = myr_bitset_count(changed), count = index->spheres->count;
    index->count = count;
    if (!changes) return;
    if (index->tree.nodes && changes > count / 4) drop_tree(index);
    if (index->tree.nodes) {
        refit(index, changed);
    } else if (index->until_build > 0) {
        index->until_build = MYR_MIN(index->until_build + (int64_t)changes * CHANGE_COST, (int64_t)count * BUILD_COST);
    }
    myr_bitset_clear(changed);
}

myr_status myr_block_index_update(myr_list *owner, myr_spheres *spheres, myr_block_index **result) {
    myr_block *block = spheres->feed.block;
    myr_block_index *index = myr_feed_ensure(sizeof *index, block, owner, MYR_SPHERE_COLUMNS, release);
    if (!index) return MYR_ERROR_OUT_OF_MEMORY;
    *result = index;
    if (index->current && index->version == spheres->version) return MYR_OK;
    index->spheres = spheres;
    if (index->count > spheres->count) forget_rows_from(index, spheres->count);
    MYR_TRY(myr_bitset_resize(&index->loose, spheres->capacity));
    MYR_TRY(myr_bitset_resize(&index->found, spheres->capacity));
    MYR_TRY(myr_feed_update(&index->feed));
    apply_changes(index);
    index->version = spheres->version;
    index->current = true;
    return MYR_OK;
}

static void scan(myr_block_index *index, const myr_volume *volume) {
    for (uint32_t first = 0; first < index->count; first += MYR_WORD_ROWS) {
        uint32_t count = MYR_MIN(index->count - first, MYR_WORD_ROWS);
        uint64_t bits = myr_cull_spheres(volume, myr_sphere_at(index->spheres, first), count);
        if (bits) myr_bitset_add_word(&index->found, first / MYR_WORD_ROWS, bits);
    }
}

static void search(myr_block_index *index, const myr_volume *volume) {
    myr_spheres *spheres = index->spheres;
    bool extent_is_cheap = spheres->pyramid.root.extent_known || index->count <= LARGEST_CHEAP_EXTENT;
    if (extent_is_cheap && !myr_volume_touches_extent(volume, myr_spheres_enclose(spheres))) return;
    if (index->until_build <= 0 && index->count >= SMALLEST_TREE) {
        drop_tree(index);
        (void)myr_tree_build(&index->tree, spheres->values, index->count); /* without memory, the flat pass answers */
    }
    if (!index->tree.nodes) {
        index->until_build = MYR_MAX(index->until_build - index->count, 0);
        scan(index, volume);
        return;
    }
    myr_tree_search(&index->tree, &index->loose, spheres->values, volume, &index->found);
    index->until_build -= (int64_t)myr_bitset_count(&index->loose) * LOOSE_COST;
}

myr_status myr_block_index_search(myr_block_index *index, const myr_volume *volume, myr_words *rows) {
    if (volume) {
        search(index, volume);
    } else {
        myr_volume everything = myr_volume_of_everything();
        scan(index, &everything);
    }
    uint32_t count = myr_bitset_count(&index->found);
    if (!count) return MYR_OK;
    myr_status status = MYR_RESERVE(*rows, rows->count + count + MYR_DRAIN_SLACK);
    if (status == MYR_OK) {
        rows->count += myr_bitset_drain(&index->found, rows->items + rows->count);
    } else {
        myr_bitset_clear(&index->found);
    }
    return status;
}

bool myr_block_index_is_valid(const myr_block_index *index) {
    if (!myr_bitset_is_valid(&index->loose) || myr_bitset_count(&index->found)) return false;
    if (!index->tree.nodes) return myr_bitset_count(&index->loose) == 0;
    for (uint32_t row = 0; row < MYR_MAX(index->count, index->tree.row_count); row++) {
        bool in_tree = row < index->tree.row_count && index->tree.places[row] != MYR_NONE;
        bool shown = row < index->count && myr_sphere_is_shown(myr_sphere_at(index->spheres, row));
        if (in_tree + (row < index->count && myr_bitset_has(&index->loose, row)) != shown) return false;
    }
    return myr_tree_is_valid(&index->tree, index->spheres->values);
}
