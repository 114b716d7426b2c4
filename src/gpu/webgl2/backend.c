/* The WebGL2 backend's life, and that of its objects. */
#include "gpu/webgl2/webgl2.h"

static void delete_object(const myr_gl *gl, myr_resource_kind kind, myr_gl_object *object) {
    if (kind <= MYR_RESOURCE_UNIFORMS) {
        if (object->vertex_array) glDeleteVertexArrays(1, &object->vertex_array);
        glDeleteBuffers(1, &object->name);
    } else if (kind <= MYR_RESOURCE_TEXTURE) {
        glDeleteTextures(1, &object->name);
    } else if (kind == MYR_RESOURCE_PROGRAM) {
        myr_gl_delete_program(gl, object);
    } else {
        glDeleteFramebuffers(1, &object->name);
        if (object->resolved != object->name) glDeleteFramebuffers(1, &object->resolved);
        glDeleteRenderbuffers(3, object->renderbuffers);
    }
    myr_release(object);
}

static myr_status create(myr_gpu *gpu, myr_resource *resource, const void *content) {
    myr_gl *gl = myr_gl_make_current(gpu);
    /* A lost context may give null for a program, over which Emscripten would throw. */
    if (emscripten_is_webgl_context_lost(gl->context)) return myr_gpu_lost();
    myr_gl_object *object = myr_alloc_zeroed(1, sizeof *object);
    if (!object) return MYR_ERROR_OUT_OF_MEMORY;
    if (resource->kind <= MYR_RESOURCE_UNIFORMS) {
        myr_gl_create_buffer(gl, resource, object);
    } else if (resource->kind <= MYR_RESOURCE_WORDS) {
        object->name = myr_gl_create_array(resource);
    } else if (resource->kind == MYR_RESOURCE_TEXTURE) {
        object->name = myr_gl_create_texture(gl, content);
    } else if (resource->kind == MYR_RESOURCE_PROGRAM) {
        myr_gl_create_program(content, object);
    } else {
        myr_gl_create_target(gpu, resource, object);
    }
    myr_status status = emscripten_is_webgl_context_lost(gl->context) ? myr_gpu_lost() : MYR_OK;
    /* A frame's target is checked at once, so that a resize which fails keeps the old one. */
    if (status == MYR_OK && resource->kind == MYR_RESOURCE_FRAME && myr_gl_take_memory_error(gl))
        status = myr_fail(MYR_ERROR_GPU_MEMORY, "bytes needed", (double)resource->bytes);
    if (status != MYR_OK) {
        delete_object(gl, resource->kind, object);
        return status;
    }
    if (resource->kind != MYR_RESOURCE_FRAME) myr_gl_note_unchecked(gl, resource);
    resource->object = object;
    return MYR_OK;
}

static void destroy(myr_resource *resource) {
    delete_object(myr_gl_make_current(resource->gpu), resource->kind, resource->object);
}

static void shut_down(myr_gpu *gpu) {
    myr_gl_end_waits((myr_gl *)gpu);
    myr_gl *gl = myr_gl_make_current(gpu);
    glDeleteVertexArrays(1, &gl->empty_vertex_array);
    glDeleteFramebuffers(1, &gl->copy_framebuffer);
    myr_release(gl->unchecked.largest);
    myr_release(gl);
}

static const myr_backend backend = {
    .language = MYR_LANGUAGE_GLSL,
    .create = create,
    .destroy = destroy,
    .write = myr_gl_write,
    .copy = myr_gl_copy,
    .draw = myr_gl_draw,
    .read = myr_gl_read,
    .shut_down = shut_down,
    .compile = myr_gl_compile,
    .finish_program = myr_gl_finish_program,
    .finish_reads = myr_gl_finish_reads,
    .restore_state = myr_gl_restore_state,
};

myr_status myr_gpu_create_webgl2(uintptr_t context, bool antialias, const myr_gl_host *host, myr_gpu **gpu) {
    myr_gl *gl = myr_alloc_zeroed(1, sizeof *gl);
    if (!gl) return MYR_ERROR_OUT_OF_MEMORY;
    gl->context = context;
    if (host) gl->host = *host;
    myr_gl_make_current(&gl->gpu);
    GLint texture_size = 0, renderbuffer_size = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &texture_size);
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &renderbuffer_size);
    size_t side = MYR_MAX(MYR_MIN(texture_size, renderbuffer_size), MYR_LINE_TEXELS),
           texels = MYR_MIN(side, 32768) * MYR_LINE_TEXELS;
    gl->gpu = (myr_gpu){
        .backend = &backend,
        .is_guest = host,
        .antialias = antialias,
        .has_multi_draw = emscripten_webgl_enable_WEBGL_multi_draw(context),
        .max_texture_size = side,
        .max_matrix_bytes = texels * 16,
        .max_word_bytes = texels * 4,
        .max_buffer_bytes = INT32_MAX,
        .check_memory = myr_gl_check_memory,
    };
    glGenFramebuffers(1, &gl->copy_framebuffer);
    glGenVertexArrays(1, &gl->empty_vertex_array);
    gl->compiles_in_parallel = emscripten_webgl_enable_extension(context, "KHR_parallel_shader_compile");
    myr_gl_take_memory_error(gl); /* an earlier user of the context may have left the flag */
    *gpu = &gl->gpu;
    return MYR_OK;
}
