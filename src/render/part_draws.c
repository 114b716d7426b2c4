#include "render/part_draws.h"

#include "base/doubles.h"
#include "kernels/sort.h"
#include "render/part_materials.h"

enum { INDEX_COUNTS, INDEX_OFFSETS, INSTANCE_COUNTS, FIRST_INSTANCES, ARGUMENT_ARRAYS };

static void release(myr_cache *cache) {
    myr_part_draws *draws = (myr_part_draws *)cache;
    myr_part_list_destroy(&draws->parts);
    myr_diffed_buffer_destroy(&draws->list);
    MYR_FREE_ARRAY(draws->array);
    MYR_FREE_ARRAY(draws->arguments);
    MYR_FREE_ARRAY(draws->blended);
}

static myr_status update_parts(myr_part_draws *draws, myr_render_item item, const myr_view_request *view,
                               uint32_t material_count) {
    MYR_TRY(MYR_RESERVE(draws->blended, material_count));
    for (uint32_t number = 0; number < material_count; number++)
        draws->blended.items[number] = myr_style_is_blended(&myr_material_of_parts(item, number)->style);
    myr_part_request request = {*view, MYR_PASS_COLOR, MYR_LAST_MODEL, draws->blended.items, material_count};
    return myr_part_list_update(&draws->parts, item.mesh, &request);
}

/* Fills in the material's stretch of the arguments. */
static myr_material_draw describe_material(myr_part_draws *draws, const myr_gpu_models *gpu_models, uint32_t number) {
    const myr_material_draws *material = &draws->parts.materials.items[number];
    uint32_t *arrays[ARGUMENT_ARRAYS];
    bool has_mirrored = false;
    for (size_t i = 0; i < ARGUMENT_ARRAYS; i++)
        arrays[i] = draws->arguments.items + i * draws->parts.draws.count + material->first;
    for (uint32_t i = 0; i < material->count; i++) {
        const myr_part_draw *draw = &draws->parts.draws.items[material->first + i];
        myr_range triangles = draw->part->triangles;
        uint32_t first_index = gpu_models->first_indices.items[draw->part->slot] + triangles.first * 3;
        arrays[INDEX_COUNTS][i] = (triangles.end - triangles.first) * 3;
        arrays[INDEX_OFFSETS][i] = first_index * (uint32_t)sizeof(uint32_t);
        arrays[INSTANCE_COUNTS][i] = draw->count;
        arrays[FIRST_INSTANCES][i] = draw->first;
        has_mirrored |= draw->mirrored;
    }
    myr_subdraws subdraws = {arrays[INDEX_COUNTS], arrays[INDEX_OFFSETS], arrays[INSTANCE_COUNTS],
                             arrays[FIRST_INSTANCES], material->count};
    return (myr_material_draw){number, material->first, has_mirrored, subdraws};
}

/* The centres of materials that are not sorted are all zero, so those keep their order. */
static uint32_t depth_key(const myr_view_inputs *inputs, const myr_material_draws *material) {
    double center[3];
    myr_widen(material->center, 3, center);
    myr_transform(inputs->world, center, 1, center);
    myr_transform(inputs->camera.view, center, 1, center);
    return myr_float_key((float)center[2]);
}

static myr_status describe_materials(myr_part_draws *draws, const myr_gpu_models *gpu_models) {
    const myr_part_list *parts = &draws->parts;
    uint32_t count = 0;
    MYR_TRY(MYR_RESERVE(draws->array, parts->materials.count));
    MYR_TRY(MYR_RESERVE(draws->arguments, parts->draws.count * ARGUMENT_ARRAYS));
    myr_keyed *order = myr_alloc(parts->materials.count, 2 * sizeof *order);
    if (!order) return MYR_ERROR_OUT_OF_MEMORY;
    for (uint32_t number = 0; number < parts->materials.count; number++) {
        const myr_material_draws *material = &parts->materials.items[number];
        if (material->count) order[count++] = (myr_keyed){depth_key(&parts->inputs, material), number};
    }
    myr_sort(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) draws->array.items[i] = describe_material(draws, gpu_models, order[i].value);
    draws->array.count = count;
    myr_release(order);
    return MYR_OK;
}

/* Returns the number of words. */
static uint32_t write_headers_and_rows(const myr_part_list *parts, uint32_t *words) {
    uint32_t width = parts->entry_words, end = parts->draws.count * width;
    for (size_t i = 0; i < parts->draws.count; i++) {
        const myr_part_draw *draw = &parts->draws.items[i];
        const uint32_t *entries = parts->words.items + (size_t)draw->first * width;
        words[i * width] = draw->count == 1 ? entries[0] * 2 + 1 : end * 2;
        if (width > 1) words[i * width + 1] = entries[1];
        for (size_t k = 0; draw->count > 1 && k < draw->count; k++) words[end++] = entries[k * width];
    }
    return end;
}

static myr_status upload_list(myr_part_draws *draws, myr_gpu *gpu) {
    const myr_part_list *parts = &draws->parts;
    if (gpu->backend->language == MYR_LANGUAGE_WGSL) {
        return myr_diffed_buffer_update(&draws->list, gpu, MYR_RESOURCE_WORDS, parts->words.items,
                                        parts->entry_count * parts->entry_words);
    }
    uint32_t *words = myr_alloc(parts->draws.count * parts->entry_words + parts->entry_count, sizeof *words);
    if (!words) return MYR_ERROR_OUT_OF_MEMORY;
    myr_status status =
        myr_diffed_buffer_update(&draws->list, gpu, MYR_RESOURCE_WORDS, words, write_headers_and_rows(parts, words));
    myr_release(words);
    return status;
}

myr_status myr_part_draws_update(myr_gpu_models *gpu_models, myr_render_item item, myr_view *view,
                                 const myr_view_request *request, myr_part_draws **result) {
    myr_part_draws *draws = myr_cache_ensure(sizeof *draws, &view->caches, &gpu_models->part_draws, release);
    if (!draws) return MYR_ERROR_OUT_OF_MEMORY;
    *result = draws;
    MYR_TRY(update_parts(draws, item, request, gpu_models->material_count));
    if (draws->parts_version == draws->parts.version && draws->models_version == gpu_models->version) return MYR_OK;
    MYR_TRY(describe_materials(draws, gpu_models));
    MYR_TRY(upload_list(draws, gpu_models->gpu));
    draws->parts_version = draws->parts.version;
    draws->models_version = gpu_models->version;
    return MYR_OK;
}
