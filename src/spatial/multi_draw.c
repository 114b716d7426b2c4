#include "spatial/multi_draw.h"

#include "spatial/camera.h"

struct myr_multi_draw {
    myr_part_list list;
    myr_words arguments;            /* the index counts of all draws, then their offsets, then their instance counts */
    MYR_ARRAY(double) index_totals; /* by material; none while `arguments` is out of date */
    myr_words mirror_offsets;       /* these two are what `arguments` goes by */
    uint32_t list_version;
};

myr_status myr_multi_draw_create(myr_multi_draw **draws) {
    *draws = myr_alloc_zeroed(1, sizeof **draws);
    return *draws ? MYR_OK : MYR_ERROR_OUT_OF_MEMORY;
}

void myr_multi_draw_destroy(myr_multi_draw *draws) {
    myr_part_list_destroy(&draws->list);
    MYR_FREE_ARRAY(draws->arguments);
    MYR_FREE_ARRAY(draws->index_totals);
    MYR_FREE_ARRAY(draws->mirror_offsets);
    myr_release(draws);
}

static void write_arguments(myr_multi_draw *draws) {
    uint32_t count = draws->list.draws.count;
    for (uint32_t i = 0; i < draws->mirror_offsets.count; i++) draws->index_totals.items[i] = 0;
    for (uint32_t i = 0; i < count; i++) {
        const myr_part_draw *draw = &draws->list.draws.items[i];
        const myr_model_part *part = draw->part;
        uint32_t indices = 3 * (part->triangles.end - part->triangles.first);
        uint32_t first = part->first_index + 3 * part->triangles.first;
        if (draw->mirrored) first += draws->mirror_offsets.items[part->material];
        draws->arguments.items[i] = indices;
        draws->arguments.items[count + i] = first * sizeof(uint32_t);
        draws->arguments.items[2 * count + i] = draw->count;
        draws->index_totals.items[part->material] += (double)indices * draw->count;
    }
}

myr_status myr_multi_draw_update(myr_multi_draw *draws, myr_mesh *mesh, const myr_part_request *request,
                                 const uint32_t *mirror_offsets) {
    uint32_t count = request->material_count;
    size_t bytes = count * sizeof *mirror_offsets;
    draws->index_totals.count = 0;
    for (uint32_t i = 0; i < request->view.camera_count; i++) MYR_TRY(myr_camera_check(&request->view.cameras[i]));
    MYR_TRY(myr_part_list_update(&draws->list, mesh, request));
    if (!count) return MYR_OK;
    if (draws->list_version != draws->list.version || count != draws->mirror_offsets.count ||
        memcmp(draws->mirror_offsets.items, mirror_offsets, bytes) != 0) {
        draws->mirror_offsets.count = 0;
        MYR_TRY(MYR_RESERVE(draws->arguments, 3 * draws->list.draws.count));
        MYR_TRY(MYR_RESERVE(draws->index_totals, count));
        MYR_TRY(MYR_RESERVE(draws->mirror_offsets, count));
        memcpy(draws->mirror_offsets.items, mirror_offsets, bytes);
        draws->mirror_offsets.count = count;
        draws->list_version = draws->list.version;
        write_arguments(draws);
    }
    draws->index_totals.count = count;
    return MYR_OK;
}

myr_multi_draw_call myr_multi_draw_of(const myr_multi_draw *draws, uint32_t material) {
    const myr_part_list *list = &draws->list;
    if (material >= draws->index_totals.count || !list->materials.items[material].count)
        return (myr_multi_draw_call){0};
    const myr_material_draws *own = &list->materials.items[material];
    const uint32_t *arguments = draws->arguments.items + own->first;
    return (myr_multi_draw_call){
        .draw_count = own->count,
        .index_counts = arguments,
        .index_offsets = arguments + list->draws.count,
        .instance_counts = arguments + 2 * list->draws.count,
        .first_entries = list->words.items + list->entry_count * list->entry_words + own->first,
        .index_total = draws->index_totals.items[material],
        .center = {own->center[0], own->center[1], own->center[2]},
        .words = list->words.items,
        .word_count = list->words.count,
        .entry_count = list->entry_count,
        .entry_words = list->entry_words,
        .words_version = list->words_version,
    };
}
