/* Picking: the last frame is replayed into one pixel, whose colour names the row. */
#include "render/pixels.h"
#include "render/replay.h"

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

void myr_renderer_pick(myr_renderer *renderer, uint32_t x, uint32_t y, myr_pick_callback callback, void *user) {
    const myr_frame *frame = &renderer->frame;
    if (!frame->picks || !frame->draws.count || x >= frame->width || y >= frame->height) {
        callback(user, MYR_OK, 0, 0);
        return;
    }
    request *asked = myr_alloc(1, sizeof *asked);
    myr_status status = asked ? myr_end_replay(renderer, myr_replay_pixel(renderer, x, y)) : MYR_ERROR_OUT_OF_MEMORY;
    if (status != MYR_OK) {
        myr_release(asked);
        callback(user, status, 0, 0);
        return;
    }
    *asked = (request){callback, user, myr_retain(frame->picks)};
    myr_read_target(renderer->pick_target, on_pixel, asked);
}
