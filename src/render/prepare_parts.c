#include "render/prepare_parts.h"

#include "render/draws.h"
#include "render/part_draws.h"
#include "render/part_materials.h"

/* One draw reads one set of buffers. */
static myr_status check_rows(const myr_gpu_mesh *gpu_mesh) {
    uint32_t rows = gpu_mesh->pool->only_block->count;
    if (rows <= gpu_mesh->allocator.span_rows) return MYR_OK;
    return myr_fail(MYR_ERROR_GPU_LIMIT, "number of instances of one mesh with models", rows);
}

static myr_status add_material(myr_renderer *renderer, const myr_gpu_models *gpu_models,
                               const myr_instance_buffers *buffers, const myr_part_draws *draws,
                               const myr_material_draw *material, myr_draw *draw, myr_uniforms *uniforms) {
    myr_use_instances(buffers, draws->list.buffer, draw, uniforms);
    draw->inputs[MYR_INPUT_VERTICES] = gpu_models->geometries.vertices;
    draw->inputs[MYR_INPUT_INDICES] = gpu_models->geometries.indices;
    draw->inputs[MYR_INPUT_PARTS] = gpu_models->matrices ? gpu_models->matrices : buffers->matrices;
    draw->subdraws = &material->subdraws;
    uniforms->first = material->first;
    uniforms->listed = draws->parts.entry_words;
    return myr_frame_append(&renderer->frame, draw, uniforms, buffers->first_pick_id);
}

myr_status myr_prepare_parts(myr_renderer *renderer, myr_render_item item, uint32_t number, bool blended,
                             const myr_camera *camera, myr_uniforms uniforms) {
    myr_mesh *mesh = item.mesh;
    myr_view_request request = {.cameras = camera, .camera_count = 1};
    bool has_mirrored = false; /* unused: each material's draw has its own */
    myr_view *view;
    myr_gpu_mesh *gpu_mesh;
    myr_gpu_models *gpu_models;
    myr_part_draws *draws;
    MYR_TRY(myr_mesh_update_view(mesh, &request, &view));
    MYR_TRY(myr_gpu_mesh_update(&renderer->caches, renderer->gpu, mesh, view, &gpu_mesh));
    MYR_TRY(check_rows(gpu_mesh));
    MYR_TRY(myr_gpu_models_update(gpu_mesh, mesh, &gpu_models));
    if (!view->runs.count) return MYR_OK;
    MYR_TRY(myr_upload_view(&renderer->frame, gpu_mesh, view, number, &has_mirrored));
    MYR_TRY(myr_part_draws_update(gpu_models, item, view, &request, &draws));
    if (!blended) renderer->gpu->info.instances_drawn += draws->parts.instance_count;

    const myr_instance_buffers *buffers =
        myr_gpu_mesh_find_block(gpu_mesh, mesh->pool->only_block)->spans.items->buffers;
    for (uint32_t i = 0; i < draws->array.count; i++) {
        const myr_material_draw *material = &draws->array.items[i];
        if (draws->blended.items[material->material] != blended) continue;
        myr_render_item parts = {mesh, myr_material_of_parts(item, material->material)};
        myr_draw draw;
        MYR_TRY(myr_begin_draw(renderer, parts, camera, material->has_mirrored, &draw, &uniforms));
        MYR_TRY(add_material(renderer, gpu_models, buffers, draws, material, &draw, &uniforms));
    }
    return MYR_OK;
}
