#include "spatial/part_list.h"

#include "base/doubles.h"
#include "kernels/sort.h"

/* What a WebGL2 texture of 2048 by 16384 holds. */
enum { MOST_WORDS = 1 << 25 };

/* Draws as they come from the groups, whose rows `first` counts, and then their order by material. */
typedef struct unsorted {
    MYR_ARRAY(myr_part_draw) draws;
    MYR_ARRAY(myr_keyed) order; /* with as many spare */
    double entry_count;
} unsorted;

typedef struct placed_part {
    const myr_part_draw *draw;
    uint32_t row;
} placed_part;

static myr_status find_draws(const myr_part_list *list, unsorted *found) {
    for (uint32_t number = 0; number < list->groups.array.count; number++) {
        const myr_part_group *group = &list->groups.array.items[number];
        if (!group->count) continue;
        myr_parts parts = myr_parts_of_level(group->model, group->level);
        for (const myr_model_part *part = parts.first; part < parts.end; part++) {
            bool has_triangles = part->triangles.first < part->triangles.end, mirrored = part->mirrored != number % 2;
            if (!(part->passes & list->pass) || !has_triangles || part->material >= list->blended.count) continue;
            MYR_TRY(MYR_RESERVE(found->draws, found->draws.count + 1));
            MYR_TRY(MYR_RESERVE(found->order, 2 * (found->draws.count + 1)));
            found->order.items[found->order.count++] = (myr_keyed){part->material, found->draws.count};
            found->draws.items[found->draws.count++] = (myr_part_draw){part, group->first, group->count, mirrored};
            found->entry_count += group->count;
        }
    }
    if (found->entry_count * list->entry_words <= MOST_WORDS) return MYR_OK;
    return myr_fail(MYR_ERROR_OUT_OF_RANGE, "number of parts in view (at most 33554432, or half with part matrices)",
                    found->entry_count);
}

/* Joins the last draw where it can. A part has one material, so that never joins two of those. */
static myr_status append(myr_part_list *list, const myr_part_draw *like, const uint32_t *rows, uint32_t count) {
    myr_part_draw *draws = list->draws.items;
    uint32_t last = list->draws.count - 1;
    if (list->draws.count && draws[last].part == like->part && draws[last].mirrored == like->mirrored) {
        draws[last].count += count;
    } else {
        MYR_TRY(MYR_RESERVE(list->draws, list->draws.count + 1));
        list->draws.items[list->draws.count++] = (myr_part_draw){like->part, list->entry_count, count, like->mirrored};
    }
    uint32_t *words = list->words.items + (size_t)list->entry_count * list->entry_words;
    list->entry_count += count;
    if (list->entry_words == 1) {
        memcpy(words, rows, count * sizeof *rows);
        return MYR_OK;
    }
    for (uint32_t i = 0; i < count; i++) {
        words[2 * i] = rows[i];
        words[2 * i + 1] = like->part->slot | like->part->joint << MYR_SLOT_BITS;
    }
    return MYR_OK;
}

/* Keys the parts of the draws from far to near, by the centres of their geometries as three.js does. */
static void measure_depths(const myr_part_list *list, const myr_mesh *mesh, const unsorted *found, myr_range draws,
                           placed_part *parts, myr_keyed *order, double sum[3]) {
    double model_view[16];
    uint32_t count = 0;
    myr_multiply(list->inputs.camera.view, mesh->world, model_view);
    for (uint32_t i = draws.first; i < draws.end; i++) {
        const myr_part_draw *draw = &found->draws.items[found->order.items[i].value];
        const float *center = draw->part->center;
        for (uint32_t k = draw->first; k < draw->first + draw->count; k++, count++) {
            uint32_t row = list->groups.rows.items[k];
            const float *m = myr_block_matrix(mesh->pool->only_block, row);
            double depth = model_view[14];
            for (int axis = 0; axis < 3; axis++) {
                double place = m[axis] * center[0] + m[4 + axis] * center[1] + m[8 + axis] * center[2] + m[12 + axis];
                depth += model_view[4 * axis + 2] * place;
                sum[axis] += place;
            }
            parts[count] = (placed_part){draw, row};
            order[count] = (myr_keyed){myr_float_key((float)depth), count};
        }
    }
}

static myr_status append_sorted(myr_part_list *list, const myr_mesh *mesh, const unsorted *found, myr_range draws,
                                float center[3]) {
    uint32_t count = 0;
    for (uint32_t i = draws.first; i < draws.end; i++) count += found->draws.items[found->order.items[i].value].count;
    placed_part *parts = myr_alloc(count, sizeof *parts);
    myr_keyed *order = myr_alloc(count, 2 * sizeof *order);
    myr_status status = parts && order ? MYR_OK : MYR_ERROR_OUT_OF_MEMORY;
    if (status == MYR_OK) {
        double sum[3] = {0};
        measure_depths(list, mesh, found, draws, parts, order, sum);
        myr_sort(order, order + count, count);
        for (int axis = 0; axis < 3; axis++) center[axis] = (float)(sum[axis] / count);
    }
    for (uint32_t i = 0; i < count && status == MYR_OK; i++)
        status = append(list, parts[order[i].value].draw, &parts[order[i].value].row, 1);
    myr_release(parts);
    myr_release(order);
    return status;
}

/* `draws` are all those of one material. */
static myr_status append_material(myr_part_list *list, const myr_mesh *mesh, const unsorted *found, myr_range draws) {
    uint32_t number = found->order.items[draws.first].key;
    myr_material_draws *material = &list->materials.items[number];
    bool sorted = mesh->flags & MYR_SORT_INSTANCES && list->blended.items[number] && list->pass == MYR_PASS_COLOR;
    material->first = list->draws.count;
    if (sorted) MYR_TRY(append_sorted(list, mesh, found, draws, material->center));
    for (uint32_t i = draws.first; !sorted && i < draws.end; i++) {
        const myr_part_draw *draw = &found->draws.items[found->order.items[i].value];
        MYR_TRY(append(list, draw, list->groups.rows.items + draw->first, draw->count));
    }
    material->count = list->draws.count - material->first;
    return MYR_OK;
}

static myr_status append_all(myr_part_list *list, const myr_mesh *mesh, unsorted *found) {
    uint32_t count = found->draws.count;
    myr_keyed *order = found->order.items;
    if (!count) return MYR_OK;
    myr_sort(order, order + count, count);
    MYR_TRY(MYR_RESERVE(list->words, (uint32_t)found->entry_count * list->entry_words + count));
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end].key == order[first].key) end++;
        MYR_TRY(append_material(list, mesh, found, (myr_range){first, end}));
    }
    list->words.count = list->entry_count * list->entry_words;
    MYR_TRY(MYR_RESERVE(list->words, list->words.count + list->draws.count));
    for (uint32_t i = 0; i < list->draws.count; i++)
        list->words.items[list->words.count++] = list->draws.items[i].first;
    return MYR_OK;
}

static myr_status fill(myr_part_list *list, myr_mesh *mesh, const myr_view *view) {
    if (list->subsets_version) MYR_TRY(myr_mesh_update_subset_rows(mesh));
    const myr_bitset *excluded = list->subsets_version ? myr_mesh_subset_rows(mesh, mesh->pool->only_block) : NULL;
    MYR_TRY(myr_part_groups_fill(&list->groups, mesh, view, excluded, list->last_model));
    MYR_TRY(MYR_RESERVE(list->materials, list->blended.count));
    while (list->materials.count < list->blended.count)
        list->materials.items[list->materials.count++] = (myr_material_draws){0};
    list->instance_count = list->groups.rows.count;

    unsorted found = {0};
    myr_status status = find_draws(list, &found);
    if (status == MYR_OK) status = append_all(list, mesh, &found);
    MYR_FREE_ARRAY(found.draws);
    MYR_FREE_ARRAY(found.order);
    return status;
}

static void clear(myr_part_list *list) {
    list->materials.count = list->draws.count = list->words.count = list->entry_count = list->instance_count = 0;
    list->version++;
}

static myr_status refill(myr_part_list *list, myr_mesh *mesh, const myr_view *view) {
    myr_words before = list->words;
    list->words = list->previous_words;
    list->previous_words = before;
    clear(list);
    MYR_TRY(fill(list, mesh, view));
    bool same = list->words.count == before.count &&
                (!before.count || !memcmp(list->words.items, before.items, before.count * sizeof *before.items));
    list->words_version += !same;
    return MYR_OK;
}

/* Takes on what the request says beyond the view. If that differs, the list must be filled again. */
static myr_status update_settings(myr_part_list *list, const myr_mesh *mesh, const myr_part_request *request) {
    uint32_t count = request->material_count, entry_words = myr_models_of(mesh->pool)->with_matrices ? 2 : 1;
    uint32_t subsets_version = request->view.subset ? 0 : mesh->subsets_version;
    bool same_materials =
        list->blended.count == count && (!count || !memcmp(list->blended.items, request->blended, count));
    if (same_materials && list->pass == request->pass && list->last_model == request->last_model &&
        list->subsets_version == subsets_version && list->entry_words == entry_words)
        return MYR_OK;
    list->inputs.stamp = 0;
    MYR_TRY(MYR_RESERVE(list->blended, count));
    if (count) memcpy(list->blended.items, request->blended, count);
    list->blended.count = count;
    list->pass = request->pass;
    list->last_model = request->last_model;
    list->subsets_version = subsets_version;
    list->entry_words = entry_words;
    return MYR_OK;
}

static myr_status update(myr_part_list *list, myr_mesh *mesh, const myr_part_request *request) {
    myr_view *view;
    MYR_TRY(update_settings(list, mesh, request));
    uint64_t stamp = list->inputs.stamp;
    /* Compared here too, since a mesh may have more lists than it keeps views. */
    if (!myr_view_inputs_update(&list->inputs, mesh, &request->view)) return MYR_OK;
    MYR_TRY(myr_mesh_update_view(mesh, &request->view, &view));
    bool had_all = list->has_all && stamp && stamp == list->inputs.stamp;
    list->has_all = !view->listed && view->runs.count;
    return had_all && list->has_all ? MYR_OK : refill(list, mesh, view);
}

myr_status myr_part_list_update(myr_part_list *list, myr_mesh *mesh, const myr_part_request *request) {
    myr_status status = update(list, mesh, request);
    if (status == MYR_OK) return MYR_OK;
    clear(list);
    list->inputs.stamp = 0;
    list->words_version++;
    return status;
}

void myr_part_list_destroy(myr_part_list *list) {
    MYR_FREE_ARRAY(list->materials);
    MYR_FREE_ARRAY(list->draws);
    MYR_FREE_ARRAY(list->words);
    MYR_FREE_ARRAY(list->previous_words);
    MYR_FREE_ARRAY(list->blended);
    myr_part_groups_destroy(&list->groups);
}
