/* The WebGL2 backend. It has no storage buffers, so what shaders index lives in integer textures, which take
 * partial uploads and copies with no extension. */
#pragma once

#include "gpu/gpu.h"

#include <GLES3/gl3.h>
#include <emscripten/html5_webgl.h>

typedef struct myr_gl {
    myr_gpu gpu;
    EMSCRIPTEN_WEBGL_CONTEXT_HANDLE context;
    GLuint vertex_array, copy_framebuffer;
    size_t unchecked_bytes; /* of objects that were created on trust */
    bool unchecked_failed;
} myr_gl;

typedef struct myr_gl_object {
    GLuint name;             /* the buffer, texture, program, or framebuffer to draw into */
    GLuint resolved;         /* the framebuffer to read, which is `name` without antialiasing */
    GLuint renderbuffers[3]; /* colour, depth, resolved colour */
    GLint subdraw_location;  /* of a program's uniform that stands in for gl_DrawID */
} myr_gl_object;

/* Texture units. */
enum { MYR_UNIT_MATRICES, MYR_UNIT_EXTRAS, MYR_UNIT_LIST, MYR_UNIT_PARTS, MYR_UNIT_MAP, MYR_UNIT_COUNT };

/* As in draw.glsl; the least that WebGL2 promises. */
enum { MYR_LINE_TEXELS = 2048 };

static inline myr_gl *myr_gl_enter(myr_gpu *gpu) {
    emscripten_webgl_make_context_current(((myr_gl *)gpu)->context);
    return (myr_gl *)gpu;
}

/* Whether the GPU still answers, and so whether its last answer counts. The browser may learn of a crash only in a
 * later task, and until then fails every query while it holds the context for good. This waits for the GPU. */
static inline bool myr_gl_answers(void) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    return glCheckFramebufferStatus(GL_READ_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static inline GLuint myr_gl_name(const myr_resource *resource) {
    return ((const myr_gl_object *)resource->object)->name;
}

/* buffers.c */
GLuint myr_gl_create_buffer(const myr_resource *buffer);
GLuint myr_gl_create_array(const myr_resource *array);
GLuint myr_gl_create_texture(const myr_image *image);
void myr_gl_write(myr_resource *buffer, size_t offset, const void *data, size_t bytes);
void myr_gl_copy(myr_resource *from, size_t from_offset, myr_resource *to, size_t to_offset, size_t bytes);

/* programs.c */
void myr_gl_create_program(myr_resource *program, const char *source, myr_gl_object *object);

/* passes.c */
void myr_gl_create_target(const myr_gpu *gpu, const myr_resource *target, myr_gl_object *object);
void myr_gl_draw(const myr_pass *pass);
void myr_gl_read(myr_resource *target, myr_readout_callback callback, void *user);
