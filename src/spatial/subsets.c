#include "spatial/subsets.h"

#include "kernels/sort.h"
#include "spatial/bounds.h"

/* It is a feed only so that it goes with its block. */
typedef struct subset_rows {
    myr_feed feed;
    myr_bitset rows;
} subset_rows;

#define EACH_SUBSET(subset, mesh) MYR_EACH(myr_subset, subset, (mesh)->subsets, cache.of_source)

static void release(myr_cache *cache) {
    myr_subset *subset = (myr_subset *)cache;
    myr_caches_destroy_of_owner(&subset->views);
    MYR_FREE_ARRAY(subset->members);
    MYR_FREE_ARRAY(subset->rows);
    MYR_FREE_ARRAY(subset->runs);
}

static void note_change(myr_subset *subset) {
    myr_mesh *mesh = subset->mesh;
    mesh->subsets_version = MYR_MAX(mesh->subsets_version + 1, 1);
    subset->version = mesh->subsets_version;
    subset->stamp = mesh->subset_rows_stamp = 0;
}

myr_status myr_subset_create(myr_mesh *mesh, myr_subset **subset) {
    myr_subset *created = myr_cache_create(sizeof *created, &mesh->subsets, NULL, release);
    if (!created) return MYR_ERROR_OUT_OF_MEMORY;
    created->mesh = mesh;
    note_change(created);
    *subset = created;
    return MYR_OK;
}

void myr_subset_destroy(myr_subset *subset) {
    note_change(subset);
    myr_cache_destroy(&subset->cache);
}

static void drop_handle(myr_subset *subset, myr_handle handle) {
    myr_member *members = subset->members.items;
    uint32_t low = 0, high = subset->members.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (members[middle].handle < handle) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low == subset->members.count || members[low].handle != handle || members[low].moved_on) return;
    members[low].moved_on = true;
    note_change(subset);
}

myr_status myr_subset_set_handles(myr_subset *subset, const myr_handle *handles, uint32_t count) {
    myr_handle_table *table = &subset->mesh->pool->handles;
    MYR_TRY(myr_handles_check_all(table, handles, count));
    myr_keyed *sorted = myr_alloc(count, 2 * sizeof *sorted);
    if (!sorted || MYR_RESERVE(subset->members, count) != MYR_OK) {
        myr_release(sorted);
        return MYR_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) sorted[i] = (myr_keyed){handles[i], 0};
    myr_sort(sorted, sorted + count, count);
    subset->members.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        myr_handle handle = sorted[i].key;
        if (i && handle == sorted[i - 1].key) continue;
        EACH_SUBSET(other, subset->mesh) {
            if (other != subset) drop_handle(other, handle);
        }
        myr_entry_set_mark(myr_handles_entry(table, handle), true);
        subset->members.items[subset->members.count++] = (myr_member){handle, false};
    }
    myr_release(sorted);
    note_change(subset);
    return MYR_OK;
}

/* The entry of a member, if its instance is live and still belongs. */
static const myr_entry *member_at(const myr_subset *subset, uint32_t position) {
    myr_member member = subset->members.items[position];
    const myr_entry *entry = member.moved_on ? NULL : myr_handles_find(&subset->mesh->pool->handles, member.handle);
    return entry && myr_entry_is_marked(entry) ? entry : NULL;
}

myr_status myr_subset_handles(myr_subset *subset, myr_found *found) {
    myr_words *live = &subset->mesh->found;
    live->count = 0;
    MYR_TRY(MYR_RESERVE(*live, subset->members.count));
    for (uint32_t i = 0; i < subset->members.count; i++) {
        if (member_at(subset, i)) live->items[live->count++] = subset->members.items[i].handle;
    }
    *found = (myr_found){live->items, live->count};
    return MYR_OK;
}

/* Gives `order` the positions of the live members, by block and then by row, and returns their number. */
static uint32_t sort_members(const myr_subset *subset, myr_keyed *order) {
    myr_pool *pool = subset->mesh->pool;
    uint32_t count = 0;
    for (uint32_t i = 0; i < subset->members.count; i++) {
        const myr_entry *entry = member_at(subset, i);
        if (entry) order[count++] = (myr_keyed){myr_entry_row(entry), i};
    }
    myr_sort(order, order + count, count);
    if (pool->only_block || count < 2) return count;
    myr_pool_number_blocks(pool);
    for (uint32_t i = 0; i < count; i++) order[i].key = myr_entry_block(member_at(subset, order[i].value))->number;
    myr_sort(order, order + count, count);
    return count;
}

static myr_status locate_members(myr_subset *subset, myr_keyed *order) {
    const myr_mesh *mesh = subset->mesh;
    uint32_t count = sort_members(subset, order);
    subset->rows.count = subset->runs.count = 0;
    subset->extent = MYR_EMPTY_EXTENT;
    MYR_TRY(MYR_RESERVE(subset->rows, count));
    for (uint32_t i = 0; i < count; i++) {
        const myr_entry *entry = member_at(subset, order[i].value);
        myr_block *block = myr_pool_block_of(mesh->pool, entry);
        if (!i || subset->runs.items[subset->runs.count - 1].block != block) {
            MYR_TRY(MYR_RESERVE(subset->runs, subset->runs.count + 1));
            subset->runs.items[subset->runs.count++] = (myr_run){.block = block, .first = i};
        }
        subset->runs.items[subset->runs.count - 1].count++;
        subset->rows.items[subset->rows.count++] = myr_entry_row(entry);
        float sphere[4];
        myr_mesh_row_sphere(mesh, block, myr_entry_row(entry), sphere);
        myr_enclose_spheres(sphere, 1, &subset->extent);
    }
    return MYR_OK;
}

myr_status myr_subset_update(myr_subset *subset) {
    if (subset->stamp == myr_mesh_stamp(subset->mesh)) return MYR_OK;
    myr_keyed *order = myr_alloc(subset->members.count, 2 * sizeof *order);
    myr_status status = order ? locate_members(subset, order) : MYR_ERROR_OUT_OF_MEMORY;
    myr_release(order);
    subset->stamp = status == MYR_OK ? myr_mesh_stamp(subset->mesh) : 0;
    return status;
}

myr_status myr_subset_loose_sphere(myr_subset *subset, myr_sphere *sphere) {
    myr_mesh_refresh_shape(subset->mesh);
    MYR_TRY(myr_subset_update(subset));
    *sphere = myr_sphere_around(&subset->extent);
    return MYR_OK;
}

static void release_rows(myr_cache *cache) {
    myr_bitset_destroy(&((subset_rows *)cache)->rows);
}

static myr_status add_subset_rows(myr_mesh *mesh, myr_subset *subset) {
    MYR_TRY(myr_subset_update(subset));
    for (uint32_t i = 0; i < subset->runs.count; i++) {
        myr_run run = subset->runs.items[i];
        subset_rows *set = myr_feed_ensure(sizeof *set, run.block, &mesh->subset_rows,
                                           MYR_COLUMN_BIT(MYR_COLUMN_MATRIX), release_rows);
        if (!set) return MYR_ERROR_OUT_OF_MEMORY;
        MYR_TRY(myr_bitset_resize(&set->rows, run.block->storage.capacity));
        myr_bitset_add_rows(&set->rows, subset->rows.items + run.first, run.count);
    }
    return MYR_OK;
}

myr_status myr_mesh_update_subset_rows(myr_mesh *mesh) {
    if (mesh->subset_rows_stamp == myr_mesh_stamp(mesh)) return MYR_OK;
    mesh->subset_rows_stamp = 0;
    MYR_EACH(subset_rows, set, mesh->subset_rows, feed.cache.of_owner) myr_bitset_clear(&set->rows);
    EACH_SUBSET(subset, mesh) MYR_TRY(add_subset_rows(mesh, subset));
    mesh->subset_rows_stamp = myr_mesh_stamp(mesh);
    return MYR_OK;
}

const myr_bitset *myr_mesh_subset_rows(const myr_mesh *mesh, const myr_block *block) {
    const subset_rows *set = mesh->subset_rows.first ? myr_feed_find(block, &mesh->subset_rows) : NULL;
    return set ? &set->rows : NULL;
}
