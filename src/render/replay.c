#include "render/replay.h"

typedef struct pixel {
    uint32_t x, y;
} pixel;

static bool can_replay(const myr_draw *draw) {
    for (int input = 0; input < MYR_INPUT_COUNT; input++) {
        if (draw->inputs[input] && !draw->inputs[input]->gpu) return false;
    }
    return !draw->arguments || draw->arguments->gpu;
}

/* Stretches the one pixel over the whole target. */
static void aim_at(pixel picked, const myr_frame *frame, myr_uniforms *uniforms) {
    float width = (float)frame->width, height = (float)frame->height;
    uniforms->pick_scale[0] = width;
    uniforms->pick_scale[1] = height;
    uniforms->pick_offset[0] = width - 2 * (float)picked.x - 1;
    uniforms->pick_offset[1] = 2 * (float)picked.y + 1 - height;
}

/* Returns the number of draws. */
static uint32_t copy_draws(const myr_frame *frame, const pixel *picked, myr_draw *draws, myr_uniforms *uniforms) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < frame->draws.count; i++) {
        const myr_draw *draw = &frame->draws.items[i];
        /* Instances that live on the GPU have no handles. */
        if (!can_replay(draw) || (picked && draw->arguments)) continue;
        draws[count] = *draw;
        uniforms[count] = frame->uniforms.items[i];
        uniforms[count].linear = false;
        if (picked) {
            draws[count].state = (myr_draw_state){.side = draw->state.side, .depth_write = true};
            uniforms[count].first_pick_id = frame->first_pick_ids.items[i];
            aim_at(*picked, frame, &uniforms[count]);
        }
        count++;
    }
    return count;
}

static myr_status replay(myr_renderer *renderer, myr_resource *target, const pixel *picked) {
    const myr_frame *frame = &renderer->frame;
    myr_draw *draws = myr_alloc(frame->draws.count, sizeof *draws);
    myr_uniforms *uniforms = myr_alloc(frame->draws.count, sizeof *uniforms);
    myr_pass pass = {.gpu = renderer->gpu,
                     .target = target,
                     .draws = draws,
                     .stores = target->kind == MYR_RESOURCE_FRAME,
                     .reversed = frame->reversed};
    if (!picked) memcpy(pass.clear, frame->clear, sizeof pass.clear);
    myr_status status = MYR_ERROR_OUT_OF_MEMORY;
    if (draws && uniforms) {
        pass.draw_count = copy_draws(frame, picked, draws, uniforms);
        status = myr_diffed_buffer_update(&renderer->replay_uniforms, renderer->gpu, MYR_RESOURCE_UNIFORMS, uniforms,
                                          pass.draw_count * MYR_UNIFORM_WORDS);
    }
    pass.uniforms = renderer->replay_uniforms.buffer;
    if (status == MYR_OK) renderer->gpu->backend->draw(&pass);
    myr_release(draws);
    myr_release(uniforms);
    return status;
}

myr_status myr_replay_frame(myr_renderer *renderer, myr_resource *target) {
    return replay(renderer, target, NULL);
}

myr_status myr_replay_pixel(myr_renderer *renderer, uint32_t x, uint32_t y) {
    MYR_TRY(myr_renderer_fit_target(renderer, MYR_RESOURCE_PICK, 1, 1, &renderer->pick_target));
    return replay(renderer, renderer->pick_target, &(pixel){x, y});
}

myr_status myr_end_replay(myr_renderer *renderer, myr_status status) {
    if (status != MYR_OK) status = myr_renderer_check_memory(renderer, status);
    myr_gpu_restore_state(renderer->gpu);
    return status;
}
