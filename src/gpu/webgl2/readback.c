/* Reading a target without blocking: into a pixel buffer, which is fetched once a fence says that it is full. */
#include "gpu/webgl2/webgl2.h"

#include <webgl/webgl2.h>

typedef struct reading {
    myr_gl_wait wait;
    GLuint buffer;
    uint32_t width, height;
    /* Follows the pixels in the buffer. A lost GPU or a buffer without memory does not give it back, and any other way
     * to find that out would wait. */
    uint32_t marker;
    myr_gl_unchecked unchecked; /* what was created for it */
    uint32_t memory_failures;   /* as of its start */
    myr_readout_callback callback;
    void *user;
} reading;

static myr_status fetch(myr_gl *gl, const reading *asked, uint32_t *pixels) {
    size_t count = (size_t)asked->width * asked->height;
    pixels[count] = 0;
    glBindBuffer(GL_PIXEL_PACK_BUFFER, asked->buffer);
    emscripten_glGetBufferSubData(GL_PIXEL_PACK_BUFFER, 0, (GLsizeiptr)((count + 1) * sizeof *pixels), pixels);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    if (pixels[count] == asked->marker) return MYR_OK;
    if (!myr_gl_is_responding()) return myr_gpu_lost();
    myr_gl_take_memory_error(gl); /* or the next frame would take the flag for its own */
    return myr_fail(MYR_ERROR_GPU_MEMORY, "bytes to read", (double)(count * sizeof *pixels));
}

static void end_reading(myr_gl *gl, myr_gl_wait *wait) {
    reading *asked = (reading *)wait;
    myr_resource *largest = asked->unchecked.largest;
    size_t count = (size_t)asked->width * asked->height;
    uint32_t *pixels = myr_alloc(count + 1, sizeof *pixels);
    myr_status status = pixels ? fetch(gl, asked, pixels) : MYR_ERROR_OUT_OF_MEMORY;
    /* A failure that another call has found may have been in what this one read. */
    bool lacked = myr_gl_lacked_memory(gl, asked->unchecked) || gl->memory_failures != asked->memory_failures;
    glDeleteBuffers(1, &asked->buffer);
    myr_gl_restore_state(&gl->gpu);
    if (lacked && largest) myr_resource_refused(largest);
    if (lacked) status = myr_fail(MYR_ERROR_GPU_MEMORY, "bytes to read", (double)(count * sizeof *pixels));
    myr_readout readout = {.stride = -(ptrdiff_t)(asked->width * sizeof *pixels), .failure = status};
    if (status == MYR_OK) readout.top_row = (const uint8_t *)(pixels + count - asked->width);
    asked->callback(asked->user, readout);
    myr_release(pixels);
    myr_release(largest);
    myr_release(asked);
}

void myr_gl_read(myr_resource *target, myr_readout_callback callback, void *user) {
    static _Thread_local uint32_t last_marker;
    myr_gl *gl = myr_gl_make_current(target->gpu);
    if (gl->refuses_reads) {
        callback(user, (myr_readout){.failure = myr_gpu_lost()});
        return;
    }
    double bytes = 4.0 * target->width * target->height;
    if (bytes + sizeof last_marker > (double)gl->gpu.max_buffer_bytes) {
        callback(user, (myr_readout){.failure = myr_fail(MYR_ERROR_GPU_LIMIT, "size of the frame in bytes", bytes)});
        return;
    }
    reading *asked = myr_alloc(1, sizeof *asked);
    if (!asked) {
        callback(user, (myr_readout){.failure = MYR_ERROR_OUT_OF_MEMORY});
        return;
    }
    last_marker += 2;
    *asked = (reading){.wait = {.is_read = true, .end = end_reading},
                       .width = target->width,
                       .height = target->height,
                       .marker = last_marker + 1, /* never 0 */
                       .unchecked = gl->unchecked,
                       .memory_failures = gl->memory_failures,
                       .callback = callback,
                       .user = user};
    gl->unchecked = (myr_gl_unchecked){0};
    myr_gl_reset_state(gl, MYR_GL_STATE_PACK);
    glGenBuffers(1, &asked->buffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, asked->buffer);
    glBufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)bytes + (GLsizeiptr)sizeof asked->marker, NULL, GL_STREAM_READ);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, ((const myr_gl_object *)target->object)->resolved);
    glReadPixels(0, 0, (GLsizei)target->width, (GLsizei)target->height, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBufferSubData(GL_PIXEL_PACK_BUFFER, (GLintptr)bytes, sizeof asked->marker, &asked->marker);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    myr_gl_begin_wait(gl, &asked->wait);
    myr_gl_restore_state(&gl->gpu);
}
