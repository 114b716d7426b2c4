#include "spatial/part_groups.h"

#include "kernels/check.h"
#include "spatial/distances.h"

typedef struct chooser {
    const myr_pool *pool;
    myr_distances distances;
    uint8_t *history; /* NULL if no model has hysteresis */
    const myr_bitset *excluded;
    myr_model last_model;
    bool has_mirrored;
} chooser;

/* Rows in view lie far apart in memory. Reading a batch of them in loops with no branches lets the cache misses
 * overlap. */
enum { BATCH_ROWS = 128 };

typedef struct batch {
    float models[BATCH_ROWS];
    float origins[BATCH_ROWS][3]; /* only if a model goes by distance */
} batch;

static void read_batch(const myr_pool *pool, const uint32_t *rows, uint32_t count, batch *read) {
    const myr_block *block = pool->only_block;
    const float *models = block->storage.columns[MYR_COLUMN_MODEL];
    for (uint32_t i = 0; i < count; i++) read->models[i] = models[rows[i]];
    if (!myr_models_of(pool)->by_distance) return;
    for (uint32_t i = 0; i < count; i++)
        memcpy(read->origins[i], myr_block_matrix(block, rows[i]) + 12, sizeof read->origins[i]);
}

/* Counts the row, which is item `i` of the batch, in its group. Returns that group, or else MYR_NONE. */
static inline uint32_t join_group(const chooser *choice, myr_part_group *groups, uint32_t row, const batch *read,
                                  uint32_t i) {
    const myr_block *block = choice->pool->only_block;
    const myr_model_data *model = myr_model_of_value(choice->pool, read->models[i]);
    uint32_t level = 0, slot = model->first_slot;
    if (model->number > choice->last_model || myr_is_in_subset(choice->excluded, row)) return MYR_NONE;
    if (model->by_distance) {
        double distance = myr_distance_to(&choice->distances, read->origins[i]);
        if (!(distance < model->max_distance)) return MYR_NONE;
        level = myr_level_at(model->levels, model->level_count, distance, choice->history ? choice->history[row] : 0);
        if (choice->history) choice->history[row] = (uint8_t)level;
        if (model->level_starts[level] == model->level_starts[level + 1]) return MYR_NONE;
        slot += model->level_starts[level];
    }
    uint32_t number = 2 * slot + (choice->has_mirrored && myr_is_mirrored(myr_block_matrix(block, row)));
    myr_part_group *group = &groups[number];
    *group = (myr_part_group){model, level, 0, group->count + 1};
    return number;
}

/* A counting sort. `numbers` has room for the group of each row. */
static void sort_rows(myr_part_groups *groups, const chooser *choice, const myr_words *rows, uint32_t *numbers) {
    myr_part_group *array = groups->array.items;
    batch read = {0};
    for (uint32_t first = 0; first < rows->count; first += BATCH_ROWS) {
        uint32_t count = MYR_MIN(rows->count - first, BATCH_ROWS);
        read_batch(choice->pool, rows->items + first, count, &read);
        for (uint32_t i = 0; i < count; i++)
            numbers[first + i] = join_group(choice, array, rows->items[first + i], &read, i);
    }
    for (uint32_t i = 0; i < groups->array.count; i++) array[i].first = groups->rows.count += array[i].count;
    for (uint32_t i = rows->count; i-- > 0;) {
        if (numbers[i] != MYR_NONE) groups->rows.items[--array[numbers[i]].first] = rows->items[i];
    }
}

static myr_status fill(myr_part_groups *groups, myr_mesh *mesh, const chooser *choice, const myr_words *rows) {
    uint32_t count = 2 * myr_models_of(mesh->pool)->slots->end;
    if (!rows->count) return MYR_OK;
    MYR_TRY(MYR_RESERVE(groups->array, count));
    MYR_TRY(MYR_RESERVE(groups->rows, rows->count));
    uint32_t *numbers = myr_alloc(rows->count, sizeof *numbers);
    if (!numbers) return MYR_ERROR_OUT_OF_MEMORY;
    memset(groups->array.items, 0, count * sizeof *groups->array.items);
    groups->array.count = count;
    sort_rows(groups, choice, rows, numbers);
    myr_release(numbers);
    return MYR_OK;
}

myr_status myr_part_groups_fill(myr_part_groups *groups, myr_mesh *mesh, const myr_view *view,
                                const myr_bitset *excluded, myr_model last_model) {
    myr_block *block = mesh->pool->only_block;
    myr_spheres *spheres;
    groups->array.count = groups->rows.count = 0;
    if (!view->runs.count) return MYR_OK;
    MYR_TRY(myr_mesh_update_spheres(mesh, block, &spheres));
    chooser choice = {.pool = mesh->pool,
                      .distances = myr_distances_for(mesh, &view->inputs.camera),
                      .excluded = excluded,
                      .last_model = last_model,
                      .has_mirrored = spheres->has_mirrored};
    if (myr_models_of(mesh->pool)->with_hysteresis) {
        choice.history = myr_tags_ensure(&block->tags, view->viewer_history, block->storage.capacity);
        if (!choice.history) return MYR_ERROR_OUT_OF_MEMORY;
    }
    if (view->listed) return fill(groups, mesh, &choice, &view->rows);
    myr_words shown = {0};
    myr_status status = myr_mesh_search(mesh, block, NULL, &shown);
    if (status == MYR_OK) status = fill(groups, mesh, &choice, &shown);
    MYR_FREE_ARRAY(shown);
    return status;
}

void myr_part_groups_destroy(myr_part_groups *groups) {
    MYR_FREE_ARRAY(groups->array);
    MYR_FREE_ARRAY(groups->rows);
}
