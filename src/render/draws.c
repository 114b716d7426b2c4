#include "render/draws.h"

#include "base/doubles.h"
#include "render/assets.h"

myr_side myr_other_side(myr_side side) {
    if (side == MYR_SIDE_DOUBLE) return side;
    return side == MYR_SIDE_FRONT ? MYR_SIDE_BACK : MYR_SIDE_FRONT;
}

/* Mirrored instances wind the other way, so among them the shader has to choose the faces. */
static myr_draw_state apply_style(const myr_style *style, const double model_view[16], bool has_mirrored,
                                  myr_uniforms *uniforms) {
    myr_draw_state state = {style->side, style->blending, myr_style_is_blended(style), style->depth_write};
    if (has_mirrored) state.side = MYR_SIDE_DOUBLE;
    if (myr_determinant(model_view) < 0) state.side = myr_other_side(state.side);
    myr_narrow(model_view, 16, uniforms->model_view);
    memcpy(uniforms->color, style->color, sizeof style->color);
    uniforms->color[3] = style->opacity;
    uniforms->alpha_test = style->alpha_test;
    uniforms->opaque = state.blended ? 0 : 1;
    uniforms->vertex_colors = style->vertex_colors ? 1 : 0;
    uniforms->side = has_mirrored ? style->side : MYR_SIDE_DOUBLE;
    return state;
}

myr_status myr_upload_view(myr_frame *frame, myr_gpu_mesh *gpu_mesh, const myr_view *view, uint32_t item,
                           bool *has_mirrored) {
    for (uint32_t i = 0; i < view->runs.count; i++) {
        myr_block *block = view->runs.items[i].block;
        myr_gpu_block *gpu_block = myr_gpu_mesh_find_block(gpu_mesh, block);
        if (!gpu_block || gpu_block->frame != frame->number) {
            MYR_TRY(myr_gpu_mesh_upload(gpu_mesh, block, &gpu_block));
            MYR_TRY(myr_pick_table_add(&frame->picks, frame->number, gpu_mesh, gpu_block, item));
            gpu_block->frame = frame->number;
        }
        *has_mirrored |= gpu_block->has_mirrored;
    }
    return MYR_OK;
}

myr_status myr_choose_pipeline(myr_renderer *renderer, myr_render_item item, const myr_camera *camera,
                               bool has_mirrored, myr_draw *draw, myr_uniforms *uniforms) {
    const myr_style *style = &item.material->style;
    double model_view[16];
    myr_multiply(camera->view, item.mesh->world, model_view);
    *draw = (myr_draw){.state = apply_style(style, model_view, has_mirrored, uniforms)};
    bool discards = style->alpha_test > 0 || uniforms->side != MYR_SIDE_DOUBLE;
    uint32_t variant = (discards ? MYR_VARIANT_DISCARDS : 0) | (item.mesh->pool->models ? MYR_VARIANT_PARTS : 0);
    return myr_use_program(renderer, item.material, &item.mesh->pool->layout, variant, draw);
}

myr_status myr_begin_draw(myr_renderer *renderer, myr_render_item item, const myr_camera *camera, bool has_mirrored,
                          myr_draw *draw, myr_uniforms *uniforms) {
    MYR_TRY(myr_choose_pipeline(renderer, item, camera, has_mirrored, draw, uniforms));
    return myr_use_map(renderer, item.material, draw);
}

static uint32_t unread_inputs(const myr_program *program, myr_columns columns, bool listed) {
    const myr_columns always_read =
        MYR_COLUMN_BIT(MYR_COLUMN_COLOR) | MYR_COLUMN_BIT(MYR_COLUMN_OPACITY) | MYR_COLUMN_BIT(MYR_COLUMN_VISIBLE);
    bool reads_extras = program->reads_attributes || (columns & always_read);
    return (reads_extras ? 0 : 1 << MYR_INPUT_EXTRAS) | (listed ? 0 : 1 << MYR_INPUT_LIST);
}

void myr_use_instances(const myr_instance_buffers *buffers, myr_resource *list, myr_draw *draw,
                       myr_uniforms *uniforms) {
    draw->inputs[MYR_INPUT_MATRICES] = buffers->matrices;
    draw->inputs[MYR_INPUT_EXTRAS] = buffers->extras ? buffers->extras : buffers->matrices;
    draw->inputs[MYR_INPUT_LIST] = list ? list : buffers->matrices;
    draw->unread = unread_inputs((const myr_program *)draw->inputs[MYR_INPUT_PROGRAM], buffers->columns, list);
    uniforms->color_start = buffers->starts[MYR_COLUMN_COLOR];
    uniforms->opacity_start = buffers->starts[MYR_COLUMN_OPACITY];
    uniforms->visible_start = buffers->starts[MYR_COLUMN_VISIBLE];
    uniforms->buffer_rows = buffers->rows;
}
