/* Targets, and drawing into them. A frame goes to a framebuffer of our own and is then copied to the canvas,
 * so that it can still be read after the browser has shown it. A guest's goes straight to its host's. */
#include "gpu/webgl2/webgl2.h"

#include <webgl/webgl1_ext.h>

static GLuint attach(GLenum attachment, GLenum format, GLsizei samples, const myr_resource *target) {
    GLuint name;
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, (GLsizei)target->width, (GLsizei)target->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, name);
    return name;
}

void myr_gl_create_target(const myr_gpu *gpu, const myr_resource *target, myr_gl_object *object) {
    GLsizei samples = gpu->antialias && target->kind == MYR_RESOURCE_FRAME ? 4 : 0;
    glGenFramebuffers(1, &object->name);
    glBindFramebuffer(GL_FRAMEBUFFER, object->name);
    object->renderbuffers[0] = attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, samples, target);
    object->renderbuffers[1] = attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples, target);
    object->resolved = object->name;
    if (!samples) return;
    glGenFramebuffers(1, &object->resolved);
    glBindFramebuffer(GL_FRAMEBUFFER, object->resolved);
    object->renderbuffers[2] = attach(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0, target);
}

/* Sets only what the draw depends on, since a guest pays to save each value. */
static void apply_state(myr_gl *gl, myr_draw_state state) {
    (state.side == MYR_SIDE_DOUBLE ? glDisable : glEnable)(GL_CULL_FACE);
    if (state.side != MYR_SIDE_DOUBLE) glCullFace(state.side == MYR_SIDE_BACK ? GL_FRONT : GL_BACK);
    glDepthMask(state.depth_write);
    (state.blended ? glEnable : glDisable)(GL_BLEND);
    if (!state.blended) return;
    myr_gl_reset_state(gl, MYR_GL_STATE_BLEND);
    if (state.blending == MYR_BLEND_MULTIPLY) {
        glBlendFuncSeparate(GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    } else {
        GLenum behind = state.blending == MYR_BLEND_ADDITIVE ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA;
        glBlendFuncSeparate(GL_ONE, behind, GL_ONE, behind);
    }
}

/* `bound` has what the pass has bound so far. */
static void bind_inputs(const myr_draw *draw, const myr_resource *bound[MYR_INPUT_COUNT]) {
    myr_gl_object *vertices = draw->inputs[MYR_INPUT_VERTICES]->object;
    for (int input = 0; input < MYR_INPUT_COUNT; input++) {
        const myr_resource *wanted = draw->inputs[input];
        if (!wanted || wanted == bound[input] || (bound[input] && draw->unread >> input & 1)) continue;
        bound[input] = wanted;
        if (input == MYR_INPUT_PROGRAM) glUseProgram(myr_gl_name(wanted));
        if (input == MYR_INPUT_VERTICES) glBindVertexArray(vertices->vertex_array);
        if (input >= MYR_INPUT_MATRICES)
            myr_gl_bind_texture(MYR_UNIT_MATRICES + input - MYR_INPUT_MATRICES, myr_gl_name(wanted));
    }
    const myr_resource *indices = draw->inputs[MYR_INPUT_INDICES];
    if (vertices->indices_serial != indices->serial) glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, myr_gl_name(indices));
    vertices->indices_serial = indices->serial;
}

static void draw_subdraws(const myr_gl *gl, const myr_draw *draw) {
    const myr_subdraws *all = draw->subdraws;
    if (gl->gpu.has_multi_draw) {
        glMultiDrawElementsInstancedWEBGL(GL_TRIANGLES, (const GLsizei *)all->index_counts, GL_UNSIGNED_INT,
                                          (const void *const *)all->index_offsets,
                                          (const GLsizei *)all->instance_counts, (GLsizei)all->count);
        return;
    }
    const myr_gl_object *program = draw->inputs[MYR_INPUT_PROGRAM]->object;
    for (uint32_t i = 0; i < all->count; i++) {
        const void *offset = (const void *)(uintptr_t)all->index_offsets[i]; /* NOLINT(performance-no-int-to-ptr) */
        glUniform1i(program->subdraw_location, (GLint)i);
        glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)all->index_counts[i], GL_UNSIGNED_INT, offset,
                                (GLsizei)all->instance_counts[i]);
    }
}

/* The canvas, which is framebuffer 0, may have been granted fewer pixels than it asked for. */
static void blit(const myr_gl *gl, GLuint from, GLuint to, GLint width, GLint height) {
    GLint to_width = width, to_height = height;
    if (!to) emscripten_webgl_get_drawing_buffer_size(gl->context, &to_width, &to_height);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, width, height, 0, 0, to_width, to_height, GL_COLOR_BUFFER_BIT,
                      to_width == width && to_height == height ? GL_NEAREST : GL_LINEAR);
}

/* A phone's GPU then need not write the attachment out to memory. */
static void discard(GLenum binding, GLenum attachment) {
    glInvalidateFramebuffer(binding, 1, &attachment);
}

static void clear(const myr_pass *pass) {
    const myr_host_target *host = pass->host;
    if (host) {
        glEnable(GL_SCISSOR_TEST);
        glScissor(host->x, host->y, (GLsizei)host->width, (GLsizei)host->height);
    }
    glDepthMask(GL_TRUE);
    glClearColor(pass->clear[0], pass->clear[1], pass->clear[2], pass->clear[3]);
    glClearDepthf(pass->reversed ? 0 : 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (host) glDisable(GL_SCISSOR_TEST);
}

static void begin(myr_gl *gl, const myr_pass *pass) {
    myr_gl_reset_state(gl, MYR_GL_STATE_DRAW);
    if (pass->target) {
        glBindFramebuffer(GL_FRAMEBUFFER, myr_gl_name(pass->target));
        glViewport(0, 0, (GLsizei)pass->target->width, (GLsizei)pass->target->height);
    }
    if (gl->gpu.is_guest) gl->host.prepare_pass(gl->host.user, pass->reversed);
    glDisable(GL_DITHER);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(pass->reversed ? GL_GEQUAL : GL_LEQUAL);
    if (!pass->loads) clear(pass);
}

static void end(const myr_gl *gl, const myr_pass *pass) {
    const myr_gl_object *target = pass->target->object;
    GLsizei width = (GLsizei)pass->target->width, height = (GLsizei)pass->target->height;
    glBindVertexArray(gl->empty_vertex_array); /* an overlay on our canvas may set attributes without one of its own */
    if (!pass->stores) discard(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT);
    if (target->resolved != target->name) {
        blit(gl, target->name, target->resolved, width, height);
        if (!pass->stores) discard(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0);
    }
    if (pass->target->kind != MYR_RESOURCE_FRAME) return;
    if (!pass->draw_count) {
        /* Chromium clears a shown canvas at the next draw or clear, which would otherwise follow the copy. */
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    blit(gl, target->resolved, 0, width, height);
}

void myr_gl_draw(const myr_pass *pass) {
    myr_gl *gl = myr_gl_make_current(pass->gpu);
    const myr_resource *bound[MYR_INPUT_COUNT] = {0};
    begin(gl, pass);
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        const myr_draw *draw = &pass->draws[i];
        if (!i || !myr_same_state(draw->state, draw[-1].state)) apply_state(gl, draw->state);
        bind_inputs(draw, bound);
        glBindBufferRange(GL_UNIFORM_BUFFER, MYR_GL_UNIFORM_BINDING, myr_gl_name(pass->uniforms),
                          (GLintptr)i * MYR_UNIFORM_BYTES, MYR_UNIFORM_BYTES);
        if (draw->subdraws) {
            draw_subdraws(gl, draw);
        } else {
            glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)draw->index_count, GL_UNSIGNED_INT, NULL,
                                    (GLsizei)draw->instance_count);
        }
    }
    if (pass->target) end(gl, pass);
}
