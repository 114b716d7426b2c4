/* Targets, and drawing into them. A frame goes to a framebuffer of our own and is then copied to the canvas,
 * so that it can still be read after the browser has shown it. */
#include "base/vertex.h"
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

static void apply_state(myr_draw_state state) {
    (state.side == MYR_SIDE_DOUBLE ? glDisable : glEnable)(GL_CULL_FACE);
    glCullFace(state.side == MYR_SIDE_BACK ? GL_FRONT : GL_BACK);
    glDepthMask(state.depth_write);
    (state.blended ? glEnable : glDisable)(GL_BLEND);
    if (state.blending == MYR_BLEND_MULTIPLY) {
        glBlendFuncSeparate(GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    } else {
        GLenum behind = state.blending == MYR_BLEND_ADDITIVE ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA;
        glBlendFuncSeparate(GL_ONE, behind, GL_ONE, behind);
    }
}

static void bind_input(int input, GLuint name) {
    if (input == MYR_INPUT_PROGRAM) {
        glUseProgram(name);
    } else if (input == MYR_INPUT_INDICES) {
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, name);
    } else if (input == MYR_INPUT_VERTICES) {
        glBindBuffer(GL_ARRAY_BUFFER, name);
        for (GLuint i = 0; i < MYR_VERTEX_FIELDS; i++) {
            glEnableVertexAttribArray(i);
            const void *offset = (const void *)myr_vertex_fields[i].offset; /* NOLINT(performance-no-int-to-ptr) */
            glVertexAttribPointer(i, myr_vertex_fields[i].floats, GL_FLOAT, GL_FALSE, sizeof(myr_vertex), offset);
        }
    } else {
        glActiveTexture(GL_TEXTURE0 + MYR_UNIT_MATRICES + input - MYR_INPUT_MATRICES);
        glBindTexture(GL_TEXTURE_2D, name);
    }
}

static bool same_state(myr_draw_state a, myr_draw_state b) {
    return a.side == b.side && a.blending == b.blending && a.blended == b.blended && a.depth_write == b.depth_write;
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

void myr_gl_draw(const myr_pass *pass) {
    const myr_gl_object *target = pass->target->object;
    GLsizei width = (GLsizei)pass->target->width, height = (GLsizei)pass->target->height;
    const myr_gl *gl = myr_gl_enter(pass->target->gpu);
    glBindFramebuffer(GL_FRAMEBUFFER, target->name);
    glViewport(0, 0, width, height);
    glDisable(GL_DITHER);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glClearColor(pass->clear[0], pass->clear[1], pass->clear[2], pass->clear[3]);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

    for (uint32_t i = 0; i < pass->draw_count; i++) {
        const myr_draw *draw = &pass->draws[i], *previous = i ? draw - 1 : NULL;
        if (!previous || !same_state(draw->state, previous->state)) apply_state(draw->state);
        for (int input = 0; input < MYR_INPUT_COUNT; input++) {
            if (draw->inputs[input] && (!previous || draw->inputs[input] != previous->inputs[input]))
                bind_input(input, myr_gl_name(draw->inputs[input]));
        }
        glBindBufferRange(GL_UNIFORM_BUFFER, 0, myr_gl_name(pass->uniforms), (GLintptr)i * MYR_UNIFORM_BYTES,
                          MYR_UNIFORM_BYTES);
        if (draw->subdraws) {
            draw_subdraws(gl, draw);
        } else {
            glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)draw->index_count, GL_UNSIGNED_INT, NULL,
                                    (GLsizei)draw->instance_count);
        }
    }
    if (target->resolved != target->name) blit(gl, target->name, target->resolved, width, height);
    if (pass->target->kind == MYR_RESOURCE_FRAME) blit(gl, target->resolved, 0, width, height);
}

void myr_gl_read(myr_resource *target, myr_readout_callback callback, void *user) {
    size_t stride = (size_t)target->width * 4;
    uint8_t *pixels = myr_alloc(target->height, stride);
    myr_readout readout = {.stride = -(ptrdiff_t)stride, .failure = pixels ? MYR_OK : MYR_ERROR_OUT_OF_MEMORY};
    if (pixels) {
        myr_gl_enter(target->gpu);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, ((const myr_gl_object *)target->object)->resolved);
        glReadPixels(0, 0, (GLsizei)target->width, (GLsizei)target->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        /* A lost context writes nothing. */
        if (myr_gl_answers()) readout.top_row = pixels + (target->height - 1) * stride;
    }
    callback(user, readout);
    myr_release(pixels);
}
