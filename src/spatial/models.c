#include "spatial/models.h"

#include "base/doubles.h"
#include "kernels/sort.h"

#include <cglm/vec3.h>

static void destroy(myr_model_table *table) {
    myr_models *models = (myr_models *)table;
    myr_caches_destroy_of_source(&models->caches);
    for (uint32_t i = 0; table->entries && i < table->capacity; i++) myr_model_release(table->entries[i].model);
    myr_release(table->entries);
    myr_animations_destroy(table->animations);
    myr_free_ranges_destroy(models->slots);
    MYR_FREE_ARRAY(models->part_matrices);
}

static myr_model_table *copy(const myr_model_table *table) {
    const myr_models *source = (const myr_models *)table;
    myr_models *models = myr_duplicate(source, 1, sizeof *models);
    if (!models) return NULL;
    models->caches = (myr_list){0};
    models->slots = NULL;
    models->table.animations = NULL;
    models->table.entries = myr_duplicate(table->entries, table->capacity, sizeof *table->entries);
    for (uint32_t i = 0; models->table.entries && i < table->capacity; i++) myr_retain(table->entries[i].model);
    models->part_matrices.capacity = source->part_matrices.count;
    models->part_matrices.items =
        myr_duplicate(source->part_matrices.items, source->part_matrices.count, sizeof(float));
    bool copied = models->table.entries && models->part_matrices.items;
    if (copied && table->animations)
        copied = myr_animations_create(table->animations, &models->table.animations) == MYR_OK;
    if (copied && myr_free_ranges_create(source->slots, &models->slots) == MYR_OK) return &models->table;
    myr_model_table_release(&models->table);
    return NULL;
}

static myr_status attach_model_table(myr_pool *pool) {
    myr_models *models =
        myr_duplicate(&(myr_models){.table = {.copy = copy, .destroy = destroy}}, 1, sizeof(myr_models));
    if (!models) return MYR_ERROR_OUT_OF_MEMORY;
    pool->models = &models->table;
    MYR_TRY(myr_model_table_reserve(&models->table));
    MYR_TRY(myr_free_ranges_create(NULL, &models->slots));
    pool->layout.widths[MYR_COLUMN_MODEL] = 1;
    pool->layout.in_use |= MYR_COLUMN_BIT(MYR_COLUMN_MODEL);
    return myr_block_add_column(pool->only_block, &pool->layout, MYR_COLUMN_MODEL);
}

myr_status myr_pool_create_with_models(const myr_pool_desc *desc, myr_pool **pool) {
    if (desc->count) return myr_refuse_missing_models(desc->count);
    if (desc->chunk_size) return myr_fail(MYR_ERROR_OUT_OF_RANGE, "chunk_size (0 with models)", desc->chunk_size);
    myr_pool *created;
    MYR_TRY(myr_pool_create(desc, &created));
    myr_status status = attach_model_table(created);
    if (status == MYR_OK) {
        *pool = created;
    } else {
        myr_pool_destroy(created);
    }
    return status;
}

/* `change` is 1, or -1 for a model that goes. */
static void count_model(myr_models *models, const myr_model_data *model, uint32_t change) {
    models->by_distance += model->by_distance * change;
    models->with_hysteresis += model->has_hysteresis * change;
    models->with_matrices += model->has_matrices * change;
    models->with_mirrored_parts += model->has_mirrored_parts * change;
    models->off_origin += (glm_vec3_norm((float *)model->sphere) > model->sphere[3]) * change;
    models->unlimited += (model->max_distance == INFINITY) * change;
    if (model->max_distance < INFINITY) models->farthest = fmax(models->farthest, model->max_distance);
}

/* A model of no parts takes one too, so that the limit on parts is one on models. */
static uint32_t slots_for(uint32_t part_count) {
    return MYR_MAX(part_count, 1);
}

static myr_status take_slots(myr_models *models, myr_model_data *model) {
    static const double identity[16] = MYR_IDENTITY;
    uint32_t count = slots_for(model->part_count);
    MYR_TRY(MYR_RESERVE(models->part_matrices, (models->slots->end + count) * MYR_AFFINE_FLOATS));
    MYR_TRY(myr_free_ranges_take(models->slots, count, &model->first_slot));
    models->part_matrices.count = models->slots->end * MYR_AFFINE_FLOATS;
    for (uint32_t i = 0; i < count; i++) {
        const double *matrix = NULL;
        if (i < model->part_count) {
            model->parts[i].slot = model->first_slot + i;
            matrix = model->parts[i].matrix;
        }
        float *rows = models->part_matrices.items + (size_t)(model->first_slot + i) * MYR_AFFINE_FLOATS;
        myr_narrow_to_rows(matrix ? matrix : identity, rows);
    }
    return MYR_OK;
}

myr_status myr_pool_check_skeleton(myr_pool *pool, double bone_count, double joint_count, double frame_count) {
    uint32_t texels;
    MYR_TRY(myr_skeleton_measure(bone_count, joint_count, frame_count, &texels));
    myr_pool_drop_unused_poses(pool);
    return myr_animations_check_room(pool->models->animations, texels);
}

static myr_status place_skeleton(myr_model_table *table, myr_skeleton *skeleton) {
    if (!table->animations) MYR_TRY(myr_animations_create(NULL, &table->animations));
    return myr_animations_add_skeleton(table->animations, table->last_number + 1, skeleton);
}

static void free_slots(myr_models *models, const myr_model_data *model) {
    myr_free_ranges_give(models->slots, model->first_slot, slots_for(model->part_count));
    models->part_matrices.count = models->slots->end * MYR_AFFINE_FLOATS;
}

static myr_status place_model(myr_models *models, myr_model_data *model) {
    MYR_TRY(take_slots(models, model));
    myr_status status = model->skeleton ? place_skeleton(&models->table, model->skeleton) : MYR_OK;
    if (status != MYR_OK) free_slots(models, model);
    return status;
}

myr_status myr_pool_add_model_with_extras(myr_pool *pool, const myr_model_desc *desc, const myr_part_extras *extras,
                                          const myr_skeleton_desc *skeleton, myr_model *number) {
    myr_models *models = myr_models_of(pool);
    myr_model_data *model;
    MYR_TRY(myr_pool_check_has_models(pool));
    if (!myr_free_ranges_fit(models->slots, slots_for(desc->part_count), MYR_MAX_PARTS)) {
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, "number of parts of all models (at most 2097152)",
                        (double)models->slots->end + slots_for(desc->part_count));
    }
    MYR_TRY(myr_model_table_reserve(&models->table));
    MYR_TRY(myr_model_create(desc, extras, skeleton, &model));
    myr_status status = place_model(models, model);
    if (status != MYR_OK) {
        myr_model_release(model);
        return status;
    }
    *number = model->number = myr_model_table_add(&models->table, model);
    count_model(models, model, 1);
    return MYR_OK;
}

myr_status myr_pool_add_model(myr_pool *pool, const myr_model_desc *desc, myr_model *model) {
    return myr_pool_add_model_with_extras(pool, desc, NULL, NULL, model);
}

static myr_status remove_instances(myr_pool *pool, myr_model number, uint32_t *removed) {
    uint32_t count;
    MYR_TRY(myr_pool_instances_of(pool, number, NULL, &count));
    myr_handle *handles = myr_alloc(count, sizeof *handles);
    myr_status status = handles ? MYR_OK : MYR_ERROR_OUT_OF_MEMORY;
    if (status == MYR_OK && count) status = myr_pool_instances_of(pool, number, handles, &count);
    if (status == MYR_OK && count) status = myr_pool_remove_many(pool, handles, count);
    if (status == MYR_OK) *removed = count;
    myr_release(handles);
    return status;
}

myr_status myr_pool_remove_model(myr_pool *pool, myr_model number, uint32_t *removed) {
    MYR_TRY(remove_instances(pool, number, removed));
    myr_models *models = myr_models_of(pool);
    myr_model_data *model = myr_model_table_entry(&models->table, number)->model;
    myr_model_table_remove(&models->table, number);
    free_slots(models, model);
    if (model->skeleton) {
        myr_animations_remove_skeleton(models->table.animations, number);
        myr_pool_drop_unused_poses(pool);
    }
    count_model(models, model, UINT32_MAX);
    myr_model_release(model);
    return MYR_OK;
}

uint32_t myr_pool_model_count(const myr_pool *pool) {
    return pool->models ? pool->models->count : 0;
}

myr_status myr_pool_models(const myr_pool *pool, myr_model *numbers) {
    uint32_t count = myr_pool_model_count(pool);
    myr_keyed *sorted = myr_alloc(count, 2 * sizeof *sorted);
    if (!sorted) return MYR_ERROR_OUT_OF_MEMORY;
    for (uint32_t i = 0, found = 0; found < count; i++) {
        if (pool->models->entries[i].number) sorted[found++] = (myr_keyed){pool->models->entries[i].number, 0};
    }
    myr_sort(sorted, sorted + count, count);
    for (uint32_t i = 0; i < count; i++) numbers[i] = sorted[i].key;
    myr_release(sorted);
    return MYR_OK;
}

/* Around the slots of the models whose numbers are above `last`. */
static myr_range slots_since(const myr_models *models, myr_model last) {
    const myr_model_table *table = &models->table;
    if (table->last_number - last > table->capacity) return (myr_range){0, models->slots->end};
    myr_range slots = {models->slots->end, 0};
    for (myr_model number = last + 1; number <= table->last_number; number++) {
        const myr_model_data *model = myr_model_table_entry(table, number)->model;
        if (!model) continue;
        slots.first = MYR_MIN(slots.first, model->first_slot);
        slots.end = MYR_MAX(slots.end, model->first_slot + model->part_count);
    }
    return slots.first < slots.end ? slots : (myr_range){0};
}

myr_part_matrices myr_pool_part_matrices(const myr_pool *pool, myr_model last_model) {
    const myr_models *models = myr_models_of(pool);
    return (myr_part_matrices){models->part_matrices.items, models->slots->end, slots_since(models, last_model),
                               models->table.last_number};
}
