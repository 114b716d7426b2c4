#include "render/frame.h"

void myr_frame_reset(myr_frame *frame) {
    for (uint32_t i = 0; i < frame->draws.count; i++) {
        for (int input = 0; input < MYR_INPUT_COUNT; input++) myr_release(frame->draws.items[i].inputs[input]);
        myr_release(frame->draws.items[i].arguments);
    }
    myr_pick_table_release(frame->picks);
    frame->picks = NULL;
    frame->draws.count = frame->uniforms.count = frame->first_pick_ids.count = 0;
    frame->width = frame->height = 0;
    frame->number++;
}

void myr_frame_destroy(myr_frame *frame) {
    myr_frame_reset(frame);
    MYR_FREE_ARRAY(frame->draws);
    MYR_FREE_ARRAY(frame->uniforms);
    MYR_FREE_ARRAY(frame->first_pick_ids);
}

myr_status myr_frame_append(myr_frame *frame, const myr_draw *draw, const myr_uniforms *uniforms,
                            uint32_t first_pick_id) {
    uint32_t count = frame->draws.count + 1;
    MYR_TRY(MYR_RESERVE(frame->draws, count));
    MYR_TRY(MYR_RESERVE(frame->uniforms, count));
    MYR_TRY(MYR_RESERVE(frame->first_pick_ids, count));
    for (int input = 0; input < MYR_INPUT_COUNT; input++) myr_retain(draw->inputs[input]);
    myr_retain(draw->arguments);
    frame->draws.items[frame->draws.count++] = *draw;
    frame->uniforms.items[frame->uniforms.count++] = *uniforms;
    frame->first_pick_ids.items[frame->first_pick_ids.count++] = first_pick_id;
    return MYR_OK;
}
