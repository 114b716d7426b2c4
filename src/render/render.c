/* Rendering: a frame is checked, prepared, and then drawn, which cannot fail. */
#include "render/render.h"

#include "render/prepare.h"
#include "render/replay.h"
#include "spatial/camera.h"

/* A mesh given twice would have its list and buffers replaced while the frame still needs them. */
static myr_status check_items(const myr_render_item *items, uint32_t count) {
    uint32_t checked = 0;
    while (checked < count && !items[checked].mesh->in_frame) items[checked++].mesh->in_frame = true;
    for (uint32_t i = 0; i < checked; i++) items[i].mesh->in_frame = false;
    return checked == count ? MYR_OK : myr_fail(MYR_ERROR_REPEATED, "mesh number", checked);
}

/* Storing a frame's depth and samples is slow on a phone, so it starts only when a frame is first drawn over another.
 * That other was drawn without them, so it is drawn again. */
static myr_status complete_last_frame(myr_renderer *renderer) {
    if (renderer->auto_clear || renderer->stores) return MYR_OK;
    if (renderer->has_picture) MYR_TRY(myr_replay_frame(renderer, renderer->target));
    renderer->stores = true;
    return MYR_OK;
}

static void draw_frame(myr_renderer *renderer, const myr_host_target *host) {
    myr_frame *frame = &renderer->frame;
    myr_pass pass = {.gpu = renderer->gpu,
                     .target = renderer->target,
                     .host = host,
                     .uniforms = renderer->uniforms.buffer,
                     .draws = frame->draws.items,
                     .draw_count = frame->draws.count,
                     .loads = !renderer->auto_clear && (host || renderer->has_picture),
                     .stores = host || renderer->stores,
                     .reversed = frame->reversed};
    memcpy(pass.clear, host && host->linear ? renderer->linear_clear : renderer->clear, sizeof pass.clear);
    for (int i = 0; i < 4; i++) frame->clear[i] = pass.loads ? 0 : renderer->clear[i];
    frame->width = host ? host->width : pass.target->width;
    frame->height = host ? host->height : pass.target->height;
    renderer->has_picture = true;
    if (!host || !pass.loads || pass.draw_count) renderer->gpu->backend->draw(&pass);
    for (uint32_t i = 0; i < pass.draw_count; i++) {
        const myr_subdraws *subdraws = pass.draws[i].subdraws;
        renderer->gpu->info.draw_calls += subdraws && !renderer->gpu->has_multi_draw ? subdraws->count : 1;
    }
}

myr_status myr_renderer_render_into(myr_renderer *renderer, const myr_render_item *items, uint32_t count,
                                    const myr_camera *camera, const myr_host_target *host) {
    MYR_TRY(myr_camera_check(camera));
    MYR_TRY(check_items(items, count));
    MYR_TRY(myr_renderer_check_gpu(renderer));
    if (!host && !renderer->target) return myr_fail(MYR_ERROR_OUT_OF_RANGE, "width (set by resizing)", 0);
    if (!host) MYR_TRY(complete_last_frame(renderer));
    myr_status status = myr_prepare_frame(renderer, items, count, camera, host);
    if (status == MYR_OK) draw_frame(renderer, host);
    myr_gpu_restore_state(renderer->gpu);
    return status;
}

myr_status myr_renderer_render(myr_renderer *renderer, const myr_render_item *items, uint32_t count,
                               const myr_camera *camera) {
    return myr_renderer_render_into(renderer, items, count, camera, NULL);
}
