/* Rendering: a frame is checked, prepared, and then drawn, which cannot fail. */
#include "render/prepare.h"
#include "spatial/camera.h"

/* A mesh given twice would have its list and buffers replaced while the frame still needs them. */
static myr_status check_items(const myr_render_item *items, uint32_t count) {
    uint32_t checked = 0;
    while (checked < count && !items[checked].mesh->in_frame) items[checked++].mesh->in_frame = true;
    for (uint32_t i = 0; i < checked; i++) items[i].mesh->in_frame = false;
    return checked == count ? MYR_OK : myr_fail(MYR_ERROR_REPEATED, "mesh number", checked);
}

static void draw_frame(myr_renderer *renderer) {
    const myr_frame *frame = &renderer->frame;
    myr_pass pass = {renderer->target, renderer->uniforms.buffer, frame->draws.items, frame->draws.count, {0}};
    memcpy(pass.clear, renderer->clear, sizeof pass.clear);
    renderer->gpu->backend->draw(&pass);
    for (uint32_t i = 0; i < pass.draw_count; i++) {
        const myr_subdraws *subdraws = pass.draws[i].subdraws;
        renderer->gpu->info.draw_calls += subdraws && !renderer->gpu->has_multi_draw ? subdraws->count : 1;
    }
}

myr_status myr_renderer_render(myr_renderer *renderer, const myr_render_item *items, uint32_t count,
                               const myr_camera *camera) {
    MYR_TRY(myr_camera_check(camera));
    MYR_TRY(check_items(items, count));
    MYR_TRY(myr_renderer_check_gpu(renderer));
    if (!renderer->target) return myr_fail(MYR_ERROR_OUT_OF_RANGE, "width (set by resizing)", 0);
    MYR_TRY(myr_prepare_frame(renderer, items, count, camera));
    draw_frame(renderer);
    return MYR_OK;
}
