/* Picking: the last frame's draws are replayed into one pixel, with a number for each row as its colour. The
 * GPU still holds that frame's data, since uploads happen only while rendering. */
#include "render/pixels.h"
#include "render/renderer.h"

typedef struct request {
    myr_pick_callback callback;
    void *user;
    myr_pick_table *table;
} request;

static void on_pixel(void *user, myr_status status, const uint8_t *rgba, uint32_t width, uint32_t height) {
    (void)width, (void)height;
    request asked = *(request *)user;
    uint32_t id = 0, item = 0;
    myr_handle handle = 0;
    for (int i = 0; status == MYR_OK && i < 4; i++) id |= (uint32_t)rgba[i] << (8 * i);
    if (status == MYR_OK) status = myr_pick_table_resolve(asked.table, id, &item, &handle);
    myr_release(user);
    myr_pick_table_release(asked.table);
    asked.callback(asked.user, status, item, handle);
}

static bool can_replay(const myr_draw *draw) {
    for (int input = 0; input < MYR_INPUT_COUNT; input++) {
        if (draw->inputs[input] && !draw->inputs[input]->gpu) return false;
    }
    return !draw->arguments;
}

static myr_status draw_pixel(myr_renderer *renderer, uint32_t x, uint32_t y, myr_draw *draws, myr_uniforms *uniforms) {
    const myr_frame *frame = &renderer->frame;
    float width = (float)renderer->target->width, height = (float)renderer->target->height;
    uint32_t count = 0;
    for (uint32_t i = 0; i < frame->draws.count; i++) {
        if (!can_replay(&frame->draws.items[i])) continue;
        draws[count] = frame->draws.items[i];
        draws[count].state = (myr_draw_state){.side = draws[count].state.side, .depth_write = true};
        myr_uniforms *block = &uniforms[count++];
        *block = frame->uniforms.items[i];
        block->first_pick_id = frame->first_pick_ids.items[i];
        /* Stretches the one pixel over the whole target. */
        block->pick_scale[0] = width;
        block->pick_scale[1] = height;
        block->pick_offset[0] = width - 2 * (float)x - 1;
        block->pick_offset[1] = 2 * (float)y + 1 - height;
    }
    myr_resource shape = {.kind = MYR_RESOURCE_PICK, .bytes = 8, .width = 1, .height = 1};
    if (!renderer->pick_target) MYR_TRY(myr_resource_create(renderer->gpu, shape, NULL, &renderer->pick_target));
    MYR_TRY(myr_diffed_buffer_update(&renderer->pick_uniforms, renderer->gpu, MYR_RESOURCE_UNIFORMS, uniforms,
                                     count * MYR_UNIFORM_WORDS));
    renderer->gpu->backend->draw(&(myr_pass){renderer->pick_target, renderer->pick_uniforms.buffer, draws, count, {0}});
    return MYR_OK;
}

void myr_renderer_pick(myr_renderer *renderer, uint32_t x, uint32_t y, myr_pick_callback callback, void *user) {
    const myr_frame *frame = &renderer->frame;
    if (!frame->picks || !frame->draws.count || x >= renderer->target->width || y >= renderer->target->height) {
        callback(user, MYR_OK, 0, 0);
        return;
    }
    request *asked = myr_alloc(1, sizeof *asked);
    myr_draw *draws = myr_alloc(frame->draws.count, sizeof *draws);
    myr_uniforms *uniforms = myr_alloc(frame->draws.count, sizeof *uniforms);
    myr_status status = MYR_ERROR_OUT_OF_MEMORY;
    if (asked && draws && uniforms)
        status = myr_renderer_check_memory(renderer, draw_pixel(renderer, x, y, draws, uniforms));
    myr_release(draws);
    myr_release(uniforms);
    if (status != MYR_OK) {
        myr_release(asked);
        callback(user, status, 0, 0);
        return;
    }
    *asked = (request){callback, user, myr_retain(frame->picks)};
    myr_read_target(renderer->pick_target, on_pixel, asked);
}
