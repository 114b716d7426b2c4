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

/* Counts the row in its group, and returns that, or else MYR_NONE. */
static inline uint32_t join_group(const chooser *choice, myr_part_group *groups, uint32_t row) {
    const myr_block *block = choice->pool->only_block;
    const myr_model_data *model = myr_model_at(choice->pool, row);
    uint32_t level = 0, slot = model->first_slot;
    if (model->number > choice->last_model || myr_is_in_subset(choice->excluded, row)) return MYR_NONE;
    if (model->by_distance) {
        double distance = myr_distance_of(&choice->distances, block, row);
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
    for (uint32_t i = 0; i < rows->count; i++) numbers[i] = join_group(choice, array, rows->items[i]);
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
