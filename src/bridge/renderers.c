/* The bridge to renderers. */
#include "bridge/bridge.h"
#include "bridge/host.h"
#include "render/compile.h"
#include "render/web/backends.h"

void myr_js_read_pixels(myr_renderer *renderer, void *ticket) {
    myr_renderer_read_pixels(renderer, myr_host_pixels_read, ticket);
}

void myr_js_pick(myr_renderer *renderer, uint32_t x, uint32_t y, void *ticket) {
    myr_renderer_pick(renderer, x, y, myr_host_picked, ticket);
}

void myr_js_compile(myr_renderer *renderer, const myr_render_item *items, uint32_t count, const myr_camera *camera,
                    const myr_host_target *host, void *ticket) {
    myr_renderer_compile_for(renderer, items, count, camera, host, myr_host_failed, ticket);
}

myr_status myr_js_create_webgl2_guest(uintptr_t context, void *ticket, myr_renderer **renderer) {
    myr_gl_host host = {myr_host_prepare_pass, myr_host_restore_state, ticket};
    return myr_renderer_create_webgl2_guest(context, &host, renderer);
}

void myr_js_report_errors(myr_renderer *renderer, void *ticket) {
    myr_renderer_on_error(renderer, myr_host_failed, ticket);
}

myr_status myr_js_gpu_instances_create(myr_renderer *renderer, myr_gpu_instances_desc *desc,
                                       myr_gpu_instances **instances) {
    desc->on_error = myr_host_failed;
    return myr_gpu_instances_create(renderer, desc, instances);
}

void myr_js_gpu_instances_read(myr_gpu_instances *instances, void *ticket) {
    myr_gpu_instances_read(instances, myr_host_instances_read, ticket);
}
