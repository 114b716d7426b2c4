#include "render/pixels.h"

#include "render/replay.h"

typedef struct request {
    myr_pixels_callback callback;
    void *user;
    uint32_t width, height;
    uint8_t rgba[];
} request;

static void on_readout(void *user, myr_readout readout) {
    request *asked = user;
    size_t row_bytes = (size_t)asked->width * 4;
    for (uint32_t y = 0; readout.top_row && y < asked->height; y++) {
        const uint8_t *from = readout.top_row + (ptrdiff_t)y * readout.stride;
        uint8_t *to = memcpy(asked->rgba + y * row_bytes, from, row_bytes);
        for (size_t x = 0; readout.blue_first && x < row_bytes; x += 4) {
            to[x] = from[x + 2];
            to[x + 2] = from[x];
        }
    }
    myr_status status = readout.top_row ? MYR_OK : readout.failure;
    if (!readout.top_row && !status) status = myr_fail(MYR_ERROR_GPU_LOST, "width of the frame", asked->width);
    asked->callback(asked->user, status, asked->rgba, asked->width, asked->height);
    myr_release(asked);
}

void myr_read_target(myr_resource *target, myr_pixels_callback callback, void *user) {
    /* Counted in pixels: the bytes of the largest frames would wrap a 32-bit size. */
    request *asked = target ? myr_alloc(sizeof *asked / 4 + (size_t)target->width * target->height, 4) : NULL;
    if (!asked) {
        callback(user, target ? MYR_ERROR_OUT_OF_MEMORY : myr_fail(MYR_ERROR_GPU_LOST, "width of the frame", 0), NULL,
                 0, 0);
        return;
    }
    *asked = (request){callback, user, target->width, target->height};
    target->gpu->backend->read(target, on_readout, asked);
}

static myr_status copy_frame(myr_renderer *renderer) {
    const myr_frame *frame = &renderer->frame;
    if (!frame->width || !frame->height) return myr_fail(MYR_ERROR_DEGENERATE, "size of the last frame", 0);
    MYR_TRY(myr_renderer_fit_target(renderer, MYR_RESOURCE_COPY, frame->width, frame->height, &renderer->copy_target));
    return myr_replay_frame(renderer, renderer->copy_target);
}

/* A host's target may be gone by now, or not be readable, so a guest reads a replay. */
void myr_renderer_read_pixels(myr_renderer *renderer, myr_pixels_callback callback, void *user) {
    bool replays = renderer->gpu && renderer->gpu->is_guest;
    myr_status status = replays ? myr_end_replay(renderer, copy_frame(renderer)) : MYR_OK;
    if (status == MYR_OK) {
        myr_read_target(replays ? renderer->copy_target : renderer->target, callback, user);
    } else {
        callback(user, status, NULL, 0, 0);
    }
}
