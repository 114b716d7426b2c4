#include "spatial/culling.h"

#include "spatial/order.h"
#include "spatial/volumes.h"

enum { SAMPLES = 32, SMALLEST_SAMPLED_BLOCK = 8192 };

/* One instance in view is enough, and spares a moving mesh a pass over all its matrices on every frame. */
static bool sample_is_in_view(const myr_mesh *mesh, const myr_block *block, const myr_volume *frustum) {
    for (uint32_t row = 0; row < block->count; row += block->count / SAMPLES) {
        float sphere[4];
        myr_transform_spheres(myr_block_matrix(block, row), 1, mesh->shape.sphere, sphere);
        if (!myr_block_is_hole(block, row) && myr_cull_spheres(frustum, sphere, 1)) return true;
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

static myr_status add_block(myr_view *view, myr_mesh *mesh, myr_block *block, const myr_volume *frustum) {
    bool by_instance = mesh->flags & MYR_CULL_INSTANCES, in_view = true;
    if (!by_instance) MYR_TRY(block_is_in_view(mesh, block, frustum, &in_view));
    if (!in_view) return MYR_OK;
    myr_run run = {block, 0, view->rows.count, block->count};
    if (view->listed) {
        MYR_TRY(myr_mesh_search(mesh, block, by_instance ? frustum : NULL, &view->rows));
        run.count = view->rows.count - run.first;
    }
    if (!run.count) return MYR_OK;
    MYR_TRY(MYR_RESERVE(view->runs, view->runs.count + 1));
    view->runs.items[view->runs.count++] = run;
    return MYR_OK;
}

static myr_status compute(myr_view *view, myr_mesh *mesh) {
    myr_volume frustum = myr_volume_of_frustum(&view->inputs.camera, mesh->world);
    bool ordered = (mesh->flags & MYR_SORT_INSTANCES) || mesh->level_count > 1;
    view->listed = ordered || (mesh->flags & MYR_CULL_INSTANCES);
    view->rows.count = view->runs.count = 0;
    view->version++;
    MYR_EACH_BLOCK(block, mesh->pool) {
        if (myr_block_live(block)) MYR_TRY(add_block(view, mesh, block, &frustum));
    }
    return ordered && view->rows.count ? myr_view_order(view, mesh) : MYR_OK;
}

myr_status myr_mesh_update_view(myr_mesh *mesh, const myr_camera *camera, bool blended, myr_view **result) {
    myr_mesh_refresh_shape(mesh);
    myr_view *view = myr_mesh_claim_view(mesh, camera->id);
    if (!view) return MYR_ERROR_OUT_OF_MEMORY;
    *result = view;

    myr_view_inputs inputs = {
        .camera = *camera, .stamp = myr_mesh_stamp(mesh), .flags = mesh->flags, .blended = blended};
    memcpy(inputs.world, mesh->world, sizeof inputs.world);
    if (MYR_SAME_BYTES(&inputs, &view->inputs)) return MYR_OK;
    view->inputs = inputs;
    myr_status status = compute(view, mesh);
    if (status != MYR_OK) view->inputs.stamp = 0;
    return status;
}
