/* Waiting for the GPU without blocking. WebGL has no callback for that, so a timer polls while anything waits. */
#include "gpu/webgl2/webgl2.h"

#include <emscripten/eventloop.h>

enum { POLL_MILLISECONDS = 1 };

/* A lost context gives no fence, and fails the wait for one that it gave earlier. */
static bool is_over(const myr_gl_wait *wait) {
    if (wait->is_ready) return wait->is_ready(wait);
    return !wait->fence || glClientWaitSync(wait->fence, 0, 0) != GL_TIMEOUT_EXPIRED;
}

/* Returns false if there was none. A wait's callback may start others or shut the backend down, so the list is read
 * anew for each. */
static bool end_one(myr_gl *gl, bool at_once) {
    MYR_EACH(myr_gl_wait, wait, gl->waits, link) {
        myr_gl_enter(&gl->gpu);
        if (!at_once && !emscripten_is_webgl_context_lost(gl->context) && !is_over(wait)) continue;
        myr_list_remove(&gl->waits, &wait->link);
        glDeleteSync(wait->fence);
        wait->end(gl, wait);
        return true;
    }
    return false;
}

static void poll(void *user) {
    myr_gl *gl = user;
    while (end_one(gl, false)) continue;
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

void myr_gl_end_waits(myr_gl *gl) {
    while (end_one(gl, true)) continue;
}
