#include "render/gpu_models.h"

static const size_t MATRIX_BYTES = MYR_AFFINE_FLOATS * sizeof(float);

/* How far a table of models has been uploaded. It goes with its table, so one that replaces it starts afresh. */
typedef struct table_progress {
    myr_cache cache;
    myr_model last_number;
    uint32_t count;
} table_progress;

static void release(myr_cache *cache) {
    myr_gpu_models *gpu_models = (myr_gpu_models *)cache;
    myr_caches_destroy_of_owner(&gpu_models->part_draws);
    myr_caches_destroy_of_owner(&gpu_models->progress);
    myr_geometry_buffers_destroy(&gpu_models->geometries);
    myr_resource_destroy(&gpu_models->matrices);
    MYR_FREE_ARRAY(gpu_models->first_indices);
}

/* Writes the geometry of each slot that has triangles to draw, and returns the number of materials. */
static uint32_t list_geometries(const myr_model_table *table, myr_geometry **geometries) {
    uint32_t material_count = 0;
    for (uint32_t i = 0; i < table->capacity; i++) {
        const myr_model_data *model = table->entries[i].model;
        for (uint32_t k = 0; model && k < model->part_count; k++) {
            const myr_model_part *part = &model->parts[k];
            if (part->triangles.first < part->triangles.end) geometries[part->slot] = part->geometry;
            material_count = MYR_MAX(material_count, part->material + 1);
        }
    }
    return material_count;
}

static myr_status upload_geometries(myr_gpu_models *gpu_models, const myr_models *models) {
    uint32_t count = models->slots->end;
    MYR_TRY(MYR_RESERVE(gpu_models->first_indices, count));
    myr_geometry **geometries = myr_alloc_zeroed(count, sizeof(myr_geometry *));
    if (!geometries) return MYR_ERROR_OUT_OF_MEMORY;
    gpu_models->material_count = list_geometries(&models->table, geometries);
    myr_status status = myr_geometry_buffers_update(&gpu_models->geometries, gpu_models->gpu, geometries, count,
                                                    gpu_models->first_indices.items);
    myr_release(geometries);
    return status;
}

static void upload_slots(const myr_gpu_models *gpu_models, const myr_models *models, size_t first, size_t count) {
    myr_upload(gpu_models->matrices, first * MATRIX_BYTES, models->part_matrices.items + first * MYR_AFFINE_FLOATS,
               count * MATRIX_BYTES);
}

/* A buffer that exists has the matrices of the models up to `known`. */
static myr_status upload_matrices(myr_gpu_models *gpu_models, const myr_models *models, myr_model known) {
    if (!models->with_matrices) {
        myr_resource_destroy(&gpu_models->matrices);
        return MYR_OK;
    }
    bool whole = !gpu_models->matrices || !known;
    MYR_TRY(myr_buffer_reserve(gpu_models->gpu, MYR_RESOURCE_MATRICES, models->slots->end * MATRIX_BYTES,
                               &gpu_models->matrices));
    if (whole) upload_slots(gpu_models, models, 0, models->slots->end);
    for (uint32_t i = 0; !whole && i < models->table.capacity; i++) {
        const myr_model_entry *entry = &models->table.entries[i];
        if (entry->number > known) upload_slots(gpu_models, models, entry->model->first_slot, entry->model->part_count);
    }
    return MYR_OK;
}

myr_status myr_gpu_models_update(myr_gpu_mesh *gpu_mesh, myr_mesh *mesh, myr_gpu_models **result) {
    myr_models *models = myr_models_of(mesh->pool);
    myr_gpu_models *gpu_models = myr_cache_ensure(sizeof *gpu_models, &mesh->caches, &gpu_mesh->models, release);
    if (!gpu_models) return MYR_ERROR_OUT_OF_MEMORY;
    gpu_models->gpu = gpu_mesh->allocator.gpu;
    *result = gpu_models;
    table_progress *done = myr_cache_find(&models->caches, &gpu_models->progress);
    if (done && done->last_number == models->table.last_number && done->count == models->table.count) return MYR_OK;

    gpu_models->version++;
    MYR_TRY(upload_geometries(gpu_models, models));
    MYR_TRY(upload_matrices(gpu_models, models, done ? done->last_number : 0));
    done = myr_cache_ensure(sizeof *done, &models->caches, &gpu_models->progress, NULL);
    if (!done) return MYR_ERROR_OUT_OF_MEMORY;
    done->last_number = models->table.last_number;
    done->count = models->table.count;
    return MYR_OK;
}
