/* The steps in making a draw that meshes with and without models share. */
#pragma once

#include "render/renderer.h"

/* A guest shares its host's depth, so it follows the camera. In a target of our own, depth always rises. */
static inline bool myr_draws_reversed(const myr_camera *camera, const myr_host_target *host) {
    return host && camera->depth_range == MYR_DEPTH_ONE_TO_ZERO;
}

myr_side myr_other_side(myr_side side);
/* Uploads the view's blocks and gives them pick ids, once a frame. Sets `*has_mirrored` if an instance may be. */
myr_status myr_upload_view(myr_frame *frame, myr_gpu_mesh *gpu_mesh, const myr_view *view, uint32_t item,
                           bool *has_mirrored);
/* Starts `draw` afresh, with the state and the program that the item's material and place decide. */
myr_status myr_choose_pipeline(myr_renderer *renderer, myr_render_item item, const myr_camera *camera,
                               bool has_mirrored, myr_draw *draw, myr_uniforms *uniforms);
/* The same, with the material's texture. */
myr_status myr_begin_draw(myr_renderer *renderer, myr_render_item item, const myr_camera *camera, bool has_mirrored,
                          myr_draw *draw, myr_uniforms *uniforms);
/* `list` may be NULL. */
void myr_use_instances(const myr_instance_buffers *buffers, myr_resource *list, myr_draw *draw, myr_uniforms *uniforms);
