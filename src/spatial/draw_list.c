#include "spatial/draw_list.h"

#include "kernels/gather.h"
#include "pool/ranges.h"
#include "spatial/camera.h"
#include "spatial/culling.h"

enum { SMALLEST_CAPACITY = 64 };

myr_status myr_draw_list_create(myr_mesh *mesh, uint32_t columns, myr_draw_list **list) {
    myr_draw_list *created = myr_alloc_zeroed(1, sizeof *created);
    if (!created) return MYR_ERROR_OUT_OF_MEMORY;
    created->mesh = mesh;
    created->wanted = columns & MYR_ALL_COLUMNS & ~MYR_COLUMN_BIT(MYR_COLUMN_HANDLE);
    *list = created;
    return MYR_OK;
}

void myr_draw_list_destroy(myr_draw_list *list) {
    if (!list) return;
    myr_caches_destroy_of_owner(&list->feeds);
    MYR_EACH_COLUMN(column, MYR_ALL_COLUMNS) {
        if (list->columns[column].owned) myr_release(list->columns[column].values);
        myr_bitset_destroy(&list->columns[column].changed);
    }
    MYR_FREE_ARRAY(list->indices);
    myr_bitset_destroy(&list->subset_rows);
    myr_release(list);
}

myr_status myr_draw_list_allocate(myr_draw_list *list, uint32_t column, uint32_t capacity) {
    myr_drawn_column *drawn = &list->columns[column];
    uint32_t width = list->mesh->pool->layout.widths[column];
    float *values = myr_alloc_zeroed(capacity, width * sizeof *values);
    if (!values || myr_bitset_resize(&drawn->changed, capacity) != MYR_OK) {
        myr_release(values);
        return MYR_ERROR_OUT_OF_MEMORY;
    }
    if (drawn->owned) myr_release(drawn->values);
    *drawn = (myr_drawn_column){values, capacity, width, true, drawn->changed};
    myr_bitset_add_range(&drawn->changed, 0, capacity);
    return MYR_OK;
}

/* Empties the list, with room for `count` rows. */
static myr_status restart(myr_draw_list *list, uint32_t count, uint32_t min_capacity) {
    const myr_pool *pool = list->mesh->pool;
    uint32_t roomy = MYR_MAX(MYR_MIN(count + count / 2, pool->capacity), SMALLEST_CAPACITY);
    list->count = list->indices.count = list->present = 0;
    list->inputs.stamp = 0;
    list->version++;
    MYR_TRY(MYR_RESERVE(list->indices, count));
    MYR_EACH_COLUMN(column, list->wanted & pool->layout.in_use) {
        const myr_drawn_column *drawn = &list->columns[column];
        bool fits = drawn->width == pool->layout.widths[column] && drawn->capacity >= MYR_MAX(count, min_capacity);
        if (!fits) MYR_TRY(myr_draw_list_allocate(list, column, MYR_MAX(roomy, min_capacity)));
    }
    list->present = list->wanted & pool->layout.in_use;
    return MYR_OK;
}

/* Copies the rows from `block` whose indices were added to the list since the last call. */
static void copy_added(myr_draw_list *list, const myr_block *block) {
    MYR_EACH_COLUMN(column, list->present) {
        myr_drawn_column *drawn = &list->columns[column];
        for (uint32_t first = list->count, count; first < list->indices.count; first += count) {
            count = MYR_MIN(MYR_WORD_ROWS - first % MYR_WORD_ROWS, list->indices.count - first);
            uint64_t changed =
                myr_gather_rows(block->storage.columns[column], drawn->width, list->indices.items + first, count,
                                drawn->values + (size_t)first * drawn->width);
            if (changed) myr_bitset_add_word(&drawn->changed, first / MYR_WORD_ROWS, changed << first % MYR_WORD_ROWS);
        }
    }
    list->count = list->indices.count;
}

/* Adds `count` rows, which are `rows` or else the first of the block, but for those that the list must not have. */
static void add_shown(myr_draw_list *list, const myr_block *block, const uint32_t *rows, uint32_t count) {
    const float *visible = block->storage.columns[MYR_COLUMN_VISIBLE];
    const myr_bitset *subset_rows = list->subsets_version ? myr_mesh_subset_rows(list->mesh, block) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = rows ? rows[i] : i;
        if (myr_block_is_hole(block, row) || (visible && visible[row] == 0) || myr_is_in_subset(subset_rows, row))
            continue;
        list->indices.items[list->indices.count++] = row;
    }
    copy_added(list, block);
}

static void add_run(myr_draw_list *list, const myr_view *view, const myr_run *run) {
    const uint32_t *rows = view->listed ? view->rows.items + run->first : NULL;
    if (!rows || (list->subsets_version && myr_mesh_subset_rows(list->mesh, run->block))) {
        add_shown(list, run->block, rows, run->count);
        return;
    }
    memcpy(list->indices.items + list->count, rows, run->count * sizeof *rows);
    list->indices.count += run->count;
    copy_added(list, run->block);
}

static myr_status gather_view(myr_draw_list *list, const myr_view_request *request, const myr_gather_desc *desc) {
    /* Compared here too, since a mesh may have more lists than it keeps views. */
    bool changed = myr_view_inputs_update(&list->inputs, list->mesh, request);
    if (!changed && list->level == desc->level && list->min_capacity == desc->min_capacity) return MYR_OK;
    myr_view *view;
    MYR_TRY(myr_mesh_update_view(list->mesh, request, &view));
    const myr_run *runs = view->runs.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < view->runs.count; i++) count += runs[i].level == desc->level ? runs[i].count : 0;
    MYR_TRY(restart(list, count, desc->min_capacity));
    for (uint32_t i = 0; i < view->runs.count; i++) {
        if (runs[i].level == desc->level) add_run(list, view, &runs[i]);
    }
    list->inputs = view->inputs;
    list->level = desc->level;
    list->min_capacity = desc->min_capacity;
    return MYR_OK;
}

static myr_status gather_pool(myr_draw_list *list, uint32_t min_capacity) {
    const myr_pool *pool = list->mesh->pool;
    MYR_TRY(restart(list, pool->live, min_capacity));
    MYR_EACH_BLOCK(block, pool) add_shown(list, block, NULL, block->count);
    return MYR_OK;
}

static myr_status gather_subset(myr_draw_list *list, myr_subset *subset, uint32_t min_capacity) {
    myr_view_inputs inputs = {.stamp = myr_mesh_stamp(list->mesh), .subset_version = subset->version};
    if (MYR_SAME_BYTES(&inputs, &list->inputs) && list->min_capacity == min_capacity) return MYR_OK;
    MYR_TRY(myr_subset_update(subset));
    MYR_TRY(restart(list, subset->rows.count, min_capacity));
    for (uint32_t i = 0; i < subset->runs.count; i++) {
        myr_run run = subset->runs.items[i];
        add_shown(list, run.block, subset->rows.items + run.first, run.count);
    }
    list->inputs = inputs;
    list->min_capacity = min_capacity;
    return MYR_OK;
}

static myr_status fill(myr_draw_list *list, const myr_gather_desc *desc, myr_subset *subset) {
    if (list->subsets_version) MYR_TRY(myr_mesh_update_subset_rows(list->mesh));
    if (desc->camera)
        return gather_view(list, &(myr_view_request){desc->camera, desc->further_cameras + 1, desc->blended, subset},
                           desc);
    return subset ? gather_subset(list, subset, desc->min_capacity) : gather_pool(list, desc->min_capacity);
}

static myr_status gather(myr_draw_list *list, const myr_gather_desc *desc, myr_subset *subset,
                         uint32_t subsets_version) {
    if (desc->min_capacity > MYR_MAX_INSTANCES)
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, "min_capacity (at most 16777216)", desc->min_capacity);
    if (desc->further_cameras >= MYR_MAX_CAMERAS)
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, "further_cameras (at most 255)", desc->further_cameras);
    for (uint32_t i = 0; desc->camera && i <= desc->further_cameras; i++) MYR_TRY(myr_camera_check(&desc->camera[i]));
    if (subsets_version != list->subsets_version) list->inputs.stamp = 0;
    list->subsets_version = subsets_version;
    if (fill(list, desc, subset) == MYR_OK) return MYR_OK;
    list->count = 0;
    list->inputs.stamp = 0;
    return MYR_ERROR_OUT_OF_MEMORY;
}

myr_status myr_draw_list_gather(myr_draw_list *list, const myr_gather_desc *desc) {
    return gather(list, desc, NULL, 0);
}

myr_status myr_draw_list_gather_part(myr_draw_list *list, const myr_gather_desc *desc, myr_subset *subset) {
    return gather(list, desc, subset, subset ? 0 : list->mesh->subsets_version);
}

uint32_t myr_draw_list_count(const myr_draw_list *list) {
    return list->count;
}

uint32_t myr_draw_list_version(const myr_draw_list *list) {
    return list->version;
}

static bool has_column(const myr_draw_list *list, uint32_t column) {
    return column < MYR_COLUMN_COUNT && list->present & MYR_COLUMN_BIT(column);
}

myr_list_column myr_draw_list_column(const myr_draw_list *list, uint32_t column) {
    if (!has_column(list, column)) return (myr_list_column){0};
    return (myr_list_column){list->columns[column].values, list->columns[column].capacity};
}

const uint32_t *myr_draw_list_indices(const myr_draw_list *list) {
    return list->indices.items;
}

uint32_t myr_draw_list_take_changes(myr_draw_list *list, uint32_t column, uint32_t first, uint32_t count,
                                    myr_range ranges[MYR_MAX_RANGES]) {
    if (!has_column(list, column) || first >= list->count) return 0;
    return myr_take_ranges(&list->columns[column].changed, first, first + MYR_MIN(count, list->count - first), ranges);
}
