/* Waiting for the GPU without blocking. WebGL has no callback for that, so a timer polls while anything waits. */
#include "gpu/webgl2/webgl2.h"

#include <emscripten/eventloop.h>

enum { POLL_MILLISECONDS = 1 };

/* A lost context gives no fence, and fails the wait for one that it gave earlier. */
static bool is_over(const myr_gl_wait *wait) {
    if (wait->is_ready) return wait->is_ready(wait);
    return !wait->fence || glClientWaitSync(wait->fence, 0, 0) != GL_TIMEOUT_EXPIRED;
}

typedef enum selection { THOSE_OVER, READS, ALL } selection;

/* Returns false if there was none. A wait's callback may start others or shut the backend down, so the list is read
 * anew for each. */
static bool end_one(myr_gl *gl, selection ended) {
    MYR_EACH(myr_gl_wait, wait, gl->waits, link) {
        myr_gl_make_current(&gl->gpu);
        if (ended == READS && !wait->is_read) continue;
        if (ended == THOSE_OVER && !emscripten_is_webgl_context_lost(gl->context) && !is_over(wait)) continue;
        myr_list_remove(&gl->waits, &wait->link);
        glDeleteSync(wait->fence);
        wait->end(gl, wait);
        return true;
    }
    return false;
}

static void poll(void *user) {
    myr_gl *gl = user;
    while (end_one(gl, THOSE_OVER)) continue;
    gl->polls = gl->waits.first;
    if (gl->polls) {
        emscripten_set_timeout(poll, POLL_MILLISECONDS, gl);
    } else {
        myr_release(gl);
    }
}

void myr_gl_begin_wait(myr_gl *gl, myr_gl_wait *wait) {
    if (!wait->is_ready) wait->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    myr_list_append(&gl->waits, &wait->link);
    if (!gl->polls) emscripten_set_timeout(poll, POLL_MILLISECONDS, myr_retain(gl));
    gl->polls = true;
}

void myr_gl_finish_reads(myr_gpu *gpu) {
    myr_gl *gl = myr_retain(gpu);
    gl->refuses_reads = true;
    while (end_one(gl, READS)) continue;
    myr_release(gl);
}

void myr_gl_end_waits(myr_gl *gl) {
    while (end_one(gl, ALL)) continue;
}
