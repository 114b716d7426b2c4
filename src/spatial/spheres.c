#include "spatial/spheres.h"

#include "kernels/check.h"
#include "spatial/models.h"

static void release(myr_cache *cache) {
    myr_spheres *spheres = (myr_spheres *)cache;
    myr_release(spheres->values);
    myr_pyramid_destroy(&spheres->pyramid);
    myr_feed_release(cache);
}

static myr_status match_capacity(myr_spheres *spheres) {
    uint32_t capacity = spheres->feed.block->storage.capacity;
    if (spheres->values && capacity == spheres->capacity) return MYR_OK;
    float *values = myr_alloc(capacity, 4 * sizeof *values);
    if (!values) return MYR_ERROR_OUT_OF_MEMORY;
    if (spheres->values) memcpy(values, spheres->values, (size_t)spheres->count * 4 * sizeof *values);
    myr_release(spheres->values);
    spheres->values = values;
    spheres->capacity = capacity;
    return MYR_OK;
}

static void mark_if_unseen(const myr_block *block, uint32_t row, float sphere[4]) {
    const float *visible = block->storage.columns[MYR_COLUMN_VISIBLE];
    if (visible && visible[row] == 0) sphere[3] = -sphere[3];
    if (myr_block_is_hole(block, row)) sphere[3] = NAN;
}

static void compute_run(myr_spheres *spheres, uint32_t first, uint32_t end, const float shape[4]) {
    const myr_block *block = spheres->feed.block;
    myr_transform_spheres(myr_block_matrix(block, first), end - first, shape, spheres->values + (size_t)first * 4);
    if (!block->storage.columns[MYR_COLUMN_VISIBLE] && !block->hole_count) return;
    for (uint32_t row = first; row < end; row++) mark_if_unseen(block, row, spheres->values + (size_t)row * 4);
}

/* In short loops, so that the cache misses of scattered rows overlap. */
static void compute_scattered(myr_spheres *spheres, const uint32_t *rows, uint32_t count, const float shape[4]) {
    const myr_block *block = spheres->feed.block;
    float matrices[2 * MYR_WORD_ROWS][MYR_MATRIX_FLOATS], computed[2 * MYR_WORD_ROWS][4];
    for (uint32_t i = 0; i < count; i++) memcpy(matrices[i], myr_block_matrix(block, rows[i]), sizeof *matrices);
    myr_transform_spheres(*matrices, count, shape, *computed);
    for (uint32_t i = 0; i < count; i++) mark_if_unseen(block, rows[i], computed[i]);
    for (uint32_t i = 0; i < count; i++) memcpy(spheres->values + (size_t)rows[i] * 4, computed[i], sizeof *computed);
}

static void compute_rows(myr_spheres *spheres, const myr_bitset *changed, const float shape[4]) {
    uint32_t rows[2 * MYR_WORD_ROWS], waiting = 0;
    MYR_EACH_WORD(word, changed) {
        if (changed->words[word] == UINT64_MAX) {
            compute_run(spheres, word * MYR_WORD_ROWS, (word + 1) * MYR_WORD_ROWS, shape);
            continue;
        }
        MYR_EACH_BIT(bits, changed->words[word]) rows[waiting++] = word * MYR_WORD_ROWS + myr_lowest_bit(bits);
        if (waiting < MYR_WORD_ROWS) continue;
        compute_scattered(spheres, rows, waiting, shape);
        waiting = 0;
    }
    compute_scattered(spheres, rows, waiting, shape);
}

static void fit_to_models(myr_spheres *spheres, const myr_pool *pool, const myr_bitset *changed) {
    const myr_block *block = spheres->feed.block;
    MYR_EACH_WORD(word, changed) {
        MYR_EACH_BIT(bits, changed->words[word]) {
            uint32_t row = word * MYR_WORD_ROWS + myr_lowest_bit(bits);
            if (myr_block_is_hole(block, row)) continue;
            myr_fit_sphere_to_model(pool, row, spheres->values + (size_t)row * 4);
            spheres->has_mirrored |= myr_is_mirrored(myr_block_matrix(block, row));
        }
    }
}

myr_bitset *myr_collect_changed_spheres(myr_feed *feed, uint32_t known) {
    uint32_t count = feed->block->count;
    myr_bitset *changed = &feed->changed[MYR_COLUMN_MATRIX];
    myr_bitset_merge(changed, &feed->changed[MYR_COLUMN_VISIBLE]);
    myr_bitset_clear(&feed->changed[MYR_COLUMN_VISIBLE]);
    myr_bitset_remove_range(changed, count, changed->word_count * MYR_WORD_ROWS);
    myr_bitset_add_range(changed, known, count);
    return changed;
}

static myr_status apply_changes(myr_spheres *spheres, const myr_pool *pool, const float shape[4]) {
    const myr_block *block = spheres->feed.block;
    spheres->current = false;
    spheres->count = MYR_MIN(spheres->count, block->count);
    MYR_TRY(match_capacity(spheres));
    MYR_TRY(myr_feed_update(&spheres->feed));
    myr_bitset *changed = myr_collect_changed_spheres(&spheres->feed, spheres->count);
    compute_rows(spheres, changed, shape);
    if (pool->models) fit_to_models(spheres, pool, changed);
    myr_pyramid_update(&spheres->pyramid, block->count, spheres->capacity, changed);
    myr_bitset_clear(changed);
    spheres->count = block->count;
    spheres->version++;
    spheres->current = true;
    return MYR_OK;
}

myr_status myr_spheres_update(myr_list *owner, const myr_pool *pool, myr_block *block, const float shape[4],
                              myr_spheres **result) {
    myr_spheres *spheres = myr_feed_ensure(sizeof *spheres, block, owner, MYR_SPHERE_COLUMNS, release);
    if (!spheres) return MYR_ERROR_OUT_OF_MEMORY;
    *result = spheres;
    if (spheres->current && spheres->pool_version == pool->version) return MYR_OK;
    bool unchanged = spheres->current && spheres->capacity == block->storage.capacity &&
                     myr_feed_is_idle(&spheres->feed, spheres->count);
    if (!unchanged) MYR_TRY(apply_changes(spheres, pool, shape));
    spheres->pool_version = pool->version;
    return MYR_OK;
}

static void enclose_rows(const void *spheres, uint32_t first, uint32_t end, myr_extent *extent) {
    myr_enclose_spheres(myr_sphere_at(spheres, first), end - first, extent);
}

const myr_extent *myr_spheres_enclose(myr_spheres *spheres) {
    return myr_pyramid_extent(&spheres->pyramid, enclose_rows, spheres);
}

static float reach_of_rows(const void *spheres, uint32_t first, uint32_t end, const float center[3]) {
    return myr_reach(myr_sphere_at(spheres, first), end - first, center);
}

float myr_spheres_reach(myr_spheres *spheres, const float center[3], float least) {
    return myr_pyramid_reach(&spheres->pyramid, reach_of_rows, spheres, center, least);
}
