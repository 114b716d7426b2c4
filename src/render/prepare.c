#include "render/prepare.h"

#include "base/doubles.h"
#include "kernels/sort.h"
#include "render/assets.h"
#include "render/draw_ranges.h"
#include "render/draws.h"
#include "render/indirect.h"
#include "render/level_materials.h"
#include "render/part_materials.h"
#include "render/prepare_parts.h"
#include "spatial/camera.h"
#include "spatial/culling.h"

static myr_uniforms uniforms_of_frame(const myr_renderer *renderer, const myr_camera *camera,
                                      const myr_host_target *host) {
    myr_uniforms uniforms = {.pick_scale = {1, 1}, .linear = host && host->linear};
    double projection[16], direction[3];
    bool clips_at_zero = renderer->gpu->backend->language == MYR_LANGUAGE_WGSL || (host && host->clips_at_zero);
    myr_camera drawn = *camera;
    /* Reversed depth stays as it is if it is taken for ordinary depth from 0 to 1. */
    if (renderer->frame.reversed) drawn.depth_range = MYR_DEPTH_ZERO_TO_ONE;
    myr_camera_projection(&drawn, clips_at_zero ? MYR_DEPTH_ZERO_TO_ONE : MYR_DEPTH_MINUS_ONE_TO_ONE, projection);
    myr_narrow(projection, 16, uniforms.projection);
    myr_widen(renderer->lights.direction, 3, direction);
    myr_transform(camera->view, direction, 0, direction);
    myr_normalize(direction);
    myr_narrow(direction, 3, uniforms.light_direction);
    memcpy(uniforms.ambient, renderer->lights.ambient, sizeof uniforms.ambient);
    memcpy(uniforms.directional, renderer->lights.directional, sizeof uniforms.directional);
    return uniforms;
}

static myr_status add_range(myr_renderer *renderer, myr_geometry *geometry, const myr_draw_range *range,
                            myr_resource *list, myr_draw *draw, myr_uniforms *uniforms) {
    const myr_instance_buffers *buffers = range->buffers;
    if (!geometry || !geometry->triangle_count) return MYR_OK;
    MYR_TRY(myr_use_geometry(renderer, geometry, draw));
    myr_use_instances(buffers, list, draw, uniforms);
    draw->instance_count = range->count;
    uniforms->first = range->first;
    uniforms->listed = list != NULL;
    return myr_frame_append(&renderer->frame, draw, uniforms, buffers->first_pick_id);
}

static myr_status add_indirect(myr_renderer *renderer, myr_indirect_source *source, myr_render_item item,
                               const myr_camera *camera, myr_uniforms uniforms) {
    myr_culled culled = source->cull(source, camera);
    myr_draw draw;
    if (!culled.buffers) return MYR_OK;
    MYR_TRY(myr_begin_draw(renderer, item, camera, false, &draw, &uniforms));
    draw.arguments = culled.arguments;
    for (uint32_t mirrored = 0; mirrored < 2; mirrored++) {
        myr_draw_range range = {.buffers = culled.buffers, .first = mirrored * culled.buffers->rows};
        draw.arguments_offset = mirrored * MYR_INDIRECT_BYTES;
        MYR_TRY(add_range(renderer, item.mesh->levels[0].geometry, &range, culled.lists, &draw, &uniforms));
        draw.state.side = myr_other_side(draw.state.side);
    }
    renderer->gpu->info.instances_drawn += culled.last_known_count;
    return MYR_OK;
}

/* Adds the draws of the ranges whose materials are blended, or else of the others. */
static myr_status add_ranges(myr_renderer *renderer, myr_render_item item, bool blended, const myr_draw_ranges *ranges,
                             const myr_camera *camera, bool has_mirrored, myr_uniforms uniforms) {
    myr_render_item begun = {item.mesh, NULL};
    myr_draw draw;
    for (uint32_t i = 0; i < ranges->array.count; i++) {
        const myr_draw_range *range = &ranges->array.items[i];
        myr_material *material = myr_material_of_level(item, range->level);
        if (myr_style_is_blended(&material->style) != blended) continue;
        if (material != begun.material) {
            begun.material = material;
            MYR_TRY(myr_begin_draw(renderer, begun, camera, has_mirrored, &draw, &uniforms));
        }
        myr_geometry *geometry = item.mesh->levels[range->level].geometry;
        MYR_TRY(add_range(renderer, geometry, range, ranges->list.buffer, &draw, &uniforms));
    }
    return MYR_OK;
}

/* An item with both opaque and blended materials comes twice, once for each kind. */
static myr_status add_item(myr_renderer *renderer, myr_render_item item, uint32_t number, bool blended,
                           const myr_camera *camera, myr_uniforms uniforms) {
    myr_mesh *mesh = item.mesh;
    if (mesh->pool->models) return myr_prepare_parts(renderer, item, number, blended, camera, uniforms);
    myr_indirect_source *source = myr_cache_find(&mesh->caches, &renderer->indirect_sources);
    if (source) return add_indirect(renderer, source, item, camera, uniforms);
    myr_view_request request = {
        .cameras = camera, .camera_count = 1, .blended = myr_item_has_level_material(item, true)};
    bool has_mirrored = false;
    myr_view *view;
    myr_gpu_mesh *gpu_mesh;
    myr_draw_ranges *ranges;
    MYR_TRY(myr_mesh_update_view(mesh, &request, &view));
    MYR_TRY(myr_gpu_mesh_update(&renderer->caches, renderer->gpu, mesh, view, &gpu_mesh));
    if (!view->runs.count) return MYR_OK;
    MYR_TRY(myr_upload_view(&renderer->frame, gpu_mesh, view, number, &has_mirrored));
    MYR_TRY(myr_draw_ranges_update(gpu_mesh, view, &ranges));
    if (blended == request.blended) renderer->gpu->info.instances_drawn += ranges->instance_count;
    return add_ranges(renderer, item, blended, ranges, camera, has_mirrored, uniforms);
}

/* Whether the item may draw with a blended material, or with false an opaque one. A mesh with models always comes with
 * the opaque ones, which is when its instances are counted. */
static bool has_materials(myr_render_item item, bool blended) {
    if (!item.mesh->pool->models) return myr_item_has_level_material(item, blended);
    return !blended || myr_item_has_blended_parts(item);
}

/* Gives `order` the items that have blended materials, far to near, and `*blended` their number. */
static myr_status order_blended(const myr_render_item *items, uint32_t count, const myr_camera *camera,
                                myr_keyed *order, uint32_t *blended) {
    *blended = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (has_materials(items[i], true)) order[(*blended)++] = (myr_keyed){0, i};
    }
    for (uint32_t i = 0; *blended > 1 && i < *blended; i++) {
        myr_mesh *mesh = items[order[i].value].mesh;
        myr_sphere bounds;
        MYR_TRY(myr_mesh_bounding_sphere(mesh, &bounds));
        myr_transform(mesh->world, bounds.center, 1, bounds.center);
        myr_transform(camera->view, bounds.center, 1, bounds.center);
        order[i].key = myr_float_key((float)bounds.center[2]);
    }
    myr_sort(order, order + *blended, *blended);
    return MYR_OK;
}

/* Comes last, so that all the frame's new programs compile side by side, and along with its uploads. */
static myr_status finish_programs(myr_renderer *renderer) {
    const myr_backend *backend = renderer->gpu->backend;
    for (uint32_t i = 0; i < renderer->frame.draws.count; i++) {
        myr_program *program = (myr_program *)renderer->frame.draws.items[i].inputs[MYR_INPUT_PROGRAM];
        if (program->drawn) continue;
        if (backend->finish_program) MYR_TRY(backend->finish_program(&program->resource));
        if (program->error[0]) return myr_refuse_shader(renderer, program->error);
        program->drawn = true;
    }
    return MYR_OK;
}

static myr_status add_items(myr_renderer *renderer, const myr_render_item *items, uint32_t count,
                            const myr_camera *camera, const myr_host_target *host, myr_keyed *order) {
    myr_frame *frame = &renderer->frame;
    frame->reversed = myr_draws_reversed(camera, host);
    myr_uniforms shared = uniforms_of_frame(renderer, camera, host);
    uint32_t blended;
    MYR_TRY(order_blended(items, count, camera, order, &blended));
    for (uint32_t i = 0; i < count; i++) {
        if (has_materials(items[i], false)) MYR_TRY(add_item(renderer, items[i], i, false, camera, shared));
    }
    for (uint32_t i = 0; i < blended; i++)
        MYR_TRY(add_item(renderer, items[order[i].value], order[i].value, true, camera, shared));
    MYR_TRY(finish_programs(renderer));
    return myr_diffed_buffer_update(&renderer->uniforms, renderer->gpu, MYR_RESOURCE_UNIFORMS, frame->uniforms.items,
                                    frame->uniforms.count * MYR_UNIFORM_WORDS);
}

myr_status myr_prepare_frame(myr_renderer *renderer, const myr_render_item *items, uint32_t count,
                             const myr_camera *camera, const myr_host_target *host) {
    myr_keyed *order = myr_alloc(count, 2 * sizeof *order);
    if (!order) return MYR_ERROR_OUT_OF_MEMORY;
    myr_render_info *info = &renderer->gpu->info;
    *info = (myr_render_info){.gpu_objects = info->gpu_objects, .gpu_bytes = info->gpu_bytes};
    myr_frame_reset(&renderer->frame);
    myr_status status = myr_renderer_check_memory(renderer, add_items(renderer, items, count, camera, host, order));
    myr_release(order);
    if (status != MYR_OK) {
        myr_frame_reset(&renderer->frame);
        info->instances_drawn = 0;
    }
    return status;
}
