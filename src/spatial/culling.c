#include "spatial/culling.h"

#include "spatial/block_search.h"
#include "spatial/distances.h"
#include "spatial/order.h"
#include "spatial/volumes.h"

enum { SAMPLES = 32, SMALLEST_SAMPLED_BLOCK = 8192 };

/* One instance in view is enough, and spares a moving mesh a pass over all its matrices on every frame. */
static bool sample_is_in_view(const myr_mesh *mesh, const myr_block *block, const myr_volume *frustum) {
    for (uint32_t row = 0; row < block->count; row += block->count / SAMPLES) {
        if (myr_block_is_hole(block, row)) continue;
        float sphere[4];
        myr_mesh_row_sphere(mesh, block, row, sphere);
        if (myr_cull_spheres(frustum, sphere, 1)) return true;
    }
    return false;
}

static myr_status block_is_in_view(myr_mesh *mesh, myr_block *block, const myr_volume *frustum, bool *in_view) {
    *in_view = true;
    if (!(mesh->flags & MYR_CULL_BLOCKS)) return MYR_OK;
    if (!isnan(mesh->assigned_sphere[3])) {
        *in_view = myr_cull_spheres(frustum, mesh->assigned_sphere, 1);
        return MYR_OK;
    }
    if (block->count >= SMALLEST_SAMPLED_BLOCK && sample_is_in_view(mesh, block, frustum)) return MYR_OK;
    myr_spheres *spheres;
    MYR_TRY(myr_mesh_update_spheres(mesh, block, &spheres));
    *in_view = myr_volume_touches_extent(frustum, myr_spheres_enclose(spheres));
    return MYR_OK;
}

/* Where the instances are that the camera may draw. Returns false if they may be anywhere. */
static bool find_volume(const myr_mesh *mesh, const myr_camera *camera, const myr_view_request *request,
                        myr_volume *volume) {
    myr_sphere region;
    bool culled = mesh->flags & MYR_CULL_INSTANCES, limited = myr_mesh_drawn_region(mesh, request->cameras, &region);
    if (!culled && !limited) return false;
    myr_convex convex = culled ? myr_convex_of_frustum(camera) : myr_convex_around(&region);
    if (culled && limited) myr_convex_tighten(&convex, &region);
    *volume = myr_volume_of_convex(&convex, mesh->world);
    return true;
}

/* Appends the rows that any of the cameras sees, each once. */
static myr_status search_frusta(myr_mesh *mesh, myr_block *block, const myr_view_request *request, myr_words *rows) {
    uint32_t first = rows->count;
    myr_bitset seen = {0};
    myr_status status = myr_bitset_create(&seen, block->count);
    for (uint32_t i = 0; i < request->camera_count && status == MYR_OK; i++) {
        myr_volume frustum;
        find_volume(mesh, &request->cameras[i], request, &frustum);
        status = myr_mesh_search(mesh, block, &frustum, rows);
        while (rows->count > first) myr_bitset_add(&seen, rows->items[--rows->count]);
    }
    if (status == MYR_OK) status = MYR_RESERVE(*rows, first + myr_bitset_count(&seen) + MYR_DRAIN_SLACK);
    if (status == MYR_OK) rows->count += myr_bitset_drain(&seen, rows->items + first);
    myr_bitset_destroy(&seen);
    return status;
}

static myr_status add_run(myr_view *view, myr_run run) {
    if (!run.count) return MYR_OK;
    MYR_TRY(MYR_RESERVE(view->runs, view->runs.count + 1));
    view->runs.items[view->runs.count++] = run;
    return MYR_OK;
}

/* Makes a run of the view's rows from `first` on that are near enough. */
static myr_status end_run(myr_view *view, const myr_mesh *mesh, myr_block *block, uint32_t first) {
    myr_drop_distant_rows(mesh, &view->inputs.camera, block, &view->rows, first);
    return add_run(view, (myr_run){block, 0, first, view->rows.count - first});
}

static myr_status add_blocks(myr_view *view, myr_mesh *mesh, const myr_view_request *request) {
    bool by_instance = mesh->flags & MYR_CULL_INSTANCES, several = request->camera_count > 1;
    myr_volume frustum = myr_volume_of_frustum(request->cameras, mesh->world), volume;
    /* Whole chunks are culled by a sample where they can be, which needs no bounds. */
    const myr_volume *searched =
        !(by_instance && several) && find_volume(mesh, request->cameras, request, &volume) ? &volume : NULL;
    if (searched) MYR_TRY(myr_mesh_start_search(mesh));
    MYR_EACH_BLOCK_IN(block, mesh, searched) {
        bool in_view = myr_block_live(block);
        uint32_t first = view->rows.count;
        if (in_view && !by_instance && !several) MYR_TRY(block_is_in_view(mesh, block, &frustum, &in_view));
        if (!in_view) continue;
        if (!view->listed) {
            MYR_TRY(add_run(view, (myr_run){block, 0, first, block->count}));
            continue;
        }
        MYR_TRY(by_instance && several ? search_frusta(mesh, block, request, &view->rows)
                                       : myr_mesh_search(mesh, block, searched, &view->rows));
        MYR_TRY(end_run(view, mesh, block, first));
    }
    return MYR_OK;
}

/* A subset is tested instance by instance, since the index would find those of the whole mesh. For several cameras it
 * is not culled. */
static myr_status add_members(myr_view *view, myr_mesh *mesh, const myr_view_request *request) {
    myr_subset *subset = request->subset;
    myr_volume volume = myr_volume_of_everything();
    if (request->camera_count == 1) find_volume(mesh, request->cameras, request, &volume);
    MYR_TRY(myr_subset_update(subset));
    MYR_TRY(MYR_RESERVE(view->rows, subset->rows.count));
    for (uint32_t i = 0; i < subset->runs.count; i++) {
        myr_run run = subset->runs.items[i];
        uint32_t first = view->rows.count;
        myr_spheres *spheres;
        MYR_TRY(myr_mesh_update_spheres(mesh, run.block, &spheres));
        for (uint32_t k = run.first; k < run.first + run.count; k++) {
            uint32_t row = subset->rows.items[k];
            if (myr_cull_spheres(&volume, myr_sphere_at(spheres, row), 1)) view->rows.items[view->rows.count++] = row;
        }
        MYR_TRY(end_run(view, mesh, run.block, first));
    }
    return MYR_OK;
}

static myr_status compute(myr_view *view, myr_mesh *mesh, const myr_view_request *request) {
    bool ordered = (mesh->flags & MYR_SORT_INSTANCES) || mesh->level_count > 1;
    view->listed = ordered || (mesh->flags & MYR_CULL_INSTANCES) || myr_mesh_goes_by_distance(mesh) || request->subset;
    view->rows.count = view->runs.count = 0;
    view->version++;
    MYR_TRY((request->subset ? add_members : add_blocks)(view, mesh, request));
    /* With models, the part list chooses the levels and the order. */
    return ordered && view->rows.count && !mesh->pool->models ? myr_view_order(view, mesh) : MYR_OK;
}

bool myr_view_inputs_update(myr_view_inputs *inputs, myr_mesh *mesh, const myr_view_request *request) {
    myr_mesh_refresh_shape(mesh);
    myr_view_inputs now = {.camera = *request->cameras, .flags = mesh->flags, .blended = request->blended};
    memcpy(now.world, mesh->world, sizeof now.world);
    if (myr_mesh_goes_by_distance(mesh)) now.viewer = mesh->viewer;
    if (request->subset) now.subset_version = request->subset->version;
    /* Only the first camera is kept, so several never count as unchanged. */
    if (request->camera_count == 1) now.stamp = myr_mesh_stamp(mesh);
    if (now.stamp && MYR_SAME_BYTES(&now, inputs)) return false;
    *inputs = now;
    return true;
}

myr_status myr_mesh_update_view(myr_mesh *mesh, const myr_view_request *request, myr_view **result) {
    bool has_viewer = (mesh->level_count > 1 || mesh->pool->models) && mesh->viewer.camera_id;
    uint32_t id = request->cameras->id;
    myr_list *views = request->subset ? &request->subset->views : &mesh->views;
    myr_view *of_viewer = myr_mesh_claim_view(mesh, &mesh->views, has_viewer ? mesh->viewer.camera_id : id);
    myr_view *view = of_viewer ? myr_mesh_claim_view(mesh, views, id) : NULL;
    if (!view) return MYR_ERROR_OUT_OF_MEMORY;
    *result = view;
    view->viewer_history = &of_viewer->level_history;
    if (!myr_view_inputs_update(&view->inputs, mesh, request)) return MYR_OK;
    myr_status status = compute(view, mesh, request);
    if (status != MYR_OK) view->inputs.stamp = 0;
    return status;
}
