#include "spatial/order.h"

#include "kernels/depth.h"
#include "spatial/distances.h"

typedef struct instance {
    uint32_t row;
    uint32_t bucket; /* its block's run * MYR_MAX_LEVELS + its level */
} instance;

typedef struct ordering {
    myr_view *view;
    myr_mesh *mesh;
    double model_view[16];
    myr_distances distances;
    uint32_t block_count;
    myr_run *blocks;
    uint32_t *block_ranks;
    instance *instances;
    myr_keyed *order; /* each value is a place in `instances`; then as many spare */
} ordering;

static bool has_hysteresis(const myr_mesh *mesh) {
    for (uint32_t i = 1; i < mesh->level_count; i++) {
        if (mesh->levels[i].hysteresis > 0) return true;
    }
    return false;
}

static myr_status choose_levels(const ordering *work, const myr_run *run) {
    uint8_t *history = NULL;
    if (has_hysteresis(work->mesh)) {
        history = myr_tags_ensure(&run->block->tags, work->view->viewer_history, run->block->storage.capacity);
        if (!history) return MYR_ERROR_OUT_OF_MEMORY;
    }
    for (instance *item = work->instances + run->first; item < work->instances + run->first + run->count; item++) {
        uint8_t none = 0, *level = history ? &history[item->row] : &none;
        double distance = myr_distance_of(&work->distances, run->block, item->row);
        *level = (uint8_t)myr_level_at(work->mesh->levels, work->mesh->level_count, distance, *level);
        item->bucket += *level;
    }
    return MYR_OK;
}

/* Gives the instances of a run their depths as keys, and their rows as values. */
static myr_status measure_depths(const ordering *work, const myr_run *run) {
    const double *m = work->model_view, sign = work->view->inputs.blended ? 1 : -1;
    const double depth[4] = {m[2] * sign, m[6] * sign, m[10] * sign, m[14] * sign};
    myr_spheres *spheres;
    MYR_TRY(myr_mesh_update_spheres(work->mesh, run->block, &spheres));
    myr_key_by_depth(spheres->values, work->view->rows.items + run->first, run->count, depth, work->order + run->first);
    return MYR_OK;
}

static myr_status describe_block(const ordering *work, uint32_t number) {
    const myr_run *run = &work->blocks[number];
    MYR_TRY(measure_depths(work, run));
    for (uint32_t i = run->first; i < run->first + run->count; i++) {
        work->instances[i] = (instance){work->order[i].value, number * MYR_MAX_LEVELS};
        work->order[i].value = i;
    }
    return work->mesh->level_count > 1 ? choose_levels(work, run) : MYR_OK;
}

/* Blocks are ranked as they first turn up, which after sorting is by depth. */
static void gather_buckets(const ordering *work, bool by_block) {
    uint32_t count = work->view->rows.count, ranked = 0;
    for (myr_keyed *item = work->order; item < work->order + count; item++) {
        uint32_t bucket = work->instances[item->value].bucket, level = bucket % MYR_MAX_LEVELS;
        uint32_t *rank = &work->block_ranks[bucket / MYR_MAX_LEVELS];
        if (!*rank) *rank = ++ranked;
        if (work->view->inputs.blended) level = MYR_MAX_LEVELS - 1 - level;
        item->key = by_block ? level * work->block_count + *rank : level;
    }
    myr_sort(work->order, work->order + count, count);
}

static myr_status write_runs(const ordering *work) {
    myr_view *view = work->view;
    view->runs.count = 0;
    for (uint32_t first = 0, end = 0; first < view->rows.count; first = end) {
        uint32_t bucket = work->instances[work->order[first].value].bucket;
        for (; end < view->rows.count; end++) {
            instance item = work->instances[work->order[end].value];
            if (item.bucket != bucket) break;
            view->rows.items[end] = item.row;
        }
        MYR_TRY(MYR_RESERVE(view->runs, view->runs.count + 1));
        view->runs.items[view->runs.count++] =
            (myr_run){work->blocks[bucket / MYR_MAX_LEVELS].block, bucket % MYR_MAX_LEVELS, first, end - first};
    }
    return MYR_OK;
}

/* One block at one level stays one run. */
static myr_status sort_only_run(const ordering *work) {
    uint32_t count = work->view->rows.count, *rows = work->view->rows.items;
    myr_keyed *order = work->order;
    MYR_TRY(measure_depths(work, work->blocks));
    myr_sort(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) rows[i] = order[i].value;
    return MYR_OK;
}

static myr_status put_in_order(const ordering *work) {
    if (work->block_count == 1 && work->mesh->level_count == 1) return sort_only_run(work);
    bool sorted = work->mesh->flags & MYR_SORT_INSTANCES;
    bool by_block = work->block_count > 1 && !(sorted && work->view->inputs.blended);
    for (uint32_t i = 0; i < work->block_count; i++) MYR_TRY(describe_block(work, i));
    if (sorted) myr_sort(work->order, work->order + work->view->rows.count, work->view->rows.count);
    if (by_block || work->mesh->level_count > 1) gather_buckets(work, by_block);
    return write_runs(work);
}

myr_status myr_view_order(myr_view *view, myr_mesh *mesh) {
    ordering work = {
        .view = view,
        .mesh = mesh,
        .distances = myr_distances_for(mesh, &view->inputs.camera),
        .block_count = view->runs.count,
        .blocks = myr_duplicate(view->runs.items, view->runs.count, sizeof(myr_run)),
        .block_ranks = myr_alloc_zeroed(view->runs.count, sizeof(uint32_t)),
        .instances = myr_alloc(view->rows.count, sizeof(instance)),
        .order = myr_alloc(view->rows.count, 2 * sizeof(myr_keyed)),
    };
    myr_multiply(view->inputs.camera.view, mesh->world, work.model_view);
    bool allocated = work.blocks && work.block_ranks && work.instances && work.order;
    myr_status status = allocated ? put_in_order(&work) : MYR_ERROR_OUT_OF_MEMORY;
    myr_release(work.blocks);
    myr_release(work.block_ranks);
    myr_release(work.instances);
    myr_release(work.order);
    return status;
}
