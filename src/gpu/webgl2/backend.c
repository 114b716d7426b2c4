/* The WebGL2 backend's life, and that of its objects. */
#include "gpu/backends.h"
#include "gpu/webgl2/webgl2.h"

enum { BYTES_WORTH_A_CHECK = 1 << 20 };

static void delete_object(myr_resource_kind kind, myr_gl_object *object) {
    if (kind <= MYR_RESOURCE_UNIFORMS) {
        glDeleteBuffers(1, &object->name);
    } else if (kind <= MYR_RESOURCE_TEXTURE) {
        glDeleteTextures(1, &object->name);
    } else if (kind == MYR_RESOURCE_PROGRAM) {
        glUseProgram(0); /* one in use would linger */
        glDeleteProgram(object->name);
    } else {
        glDeleteFramebuffers(1, &object->name);
        if (object->resolved != object->name) glDeleteFramebuffers(1, &object->resolved);
        glDeleteRenderbuffers(3, object->renderbuffers);
    }
    myr_release(object);
}

/* Each kind of error has a flag of its own, and they come in any order. */
static bool ran_out_of_memory(void) {
    bool found = false;
    for (GLenum error; (error = glGetError()) != GL_NO_ERROR;) found |= error == GL_OUT_OF_MEMORY;
    return found;
}

static myr_status check_memory(myr_gpu *gpu) {
    myr_gl *gl = (myr_gl *)gpu;
    size_t bytes = gl->unchecked_bytes;
    if (!bytes) return MYR_OK;
    myr_gl_enter(gpu);
    bool failed = ran_out_of_memory() || gl->unchecked_failed;
    gl->unchecked_bytes = 0;
    gl->unchecked_failed = false;
    return failed ? myr_fail(MYR_ERROR_GPU_MEMORY, "bytes needed", (double)bytes) : MYR_OK;
}

/* Asking waits for the GPU process, so small objects wait for one check at the end of their frame. */
static myr_status check_created(myr_gl *gl, const myr_resource *resource) {
    if (emscripten_is_webgl_context_lost(gl->context) || (resource->kind == MYR_RESOURCE_PROGRAM && !myr_gl_answers()))
        return myr_fail(MYR_ERROR_GPU_LOST, "number of GPUs", 0);
    if (resource->bytes < BYTES_WORTH_A_CHECK && resource->kind < MYR_RESOURCE_FRAME) {
        gl->unchecked_bytes += resource->bytes;
        return MYR_OK;
    }
    if (!ran_out_of_memory()) return MYR_OK;
    gl->unchecked_failed = gl->unchecked_bytes > 0; /* the flag may have been theirs */
    return myr_fail(MYR_ERROR_GPU_MEMORY, "bytes needed", (double)resource->bytes);
}

static myr_status create(myr_gpu *gpu, myr_resource *resource, const void *content) {
    myr_gl *gl = myr_gl_enter(gpu);
    /* A lost context may give null for a program, over which Emscripten would throw. */
    if (emscripten_is_webgl_context_lost(gl->context)) return check_created(gl, resource);
    myr_gl_object *object = myr_alloc_zeroed(1, sizeof *object);
    if (!object) return MYR_ERROR_OUT_OF_MEMORY;
    if (resource->kind <= MYR_RESOURCE_UNIFORMS) {
        object->name = myr_gl_create_buffer(resource);
    } else if (resource->kind <= MYR_RESOURCE_WORDS) {
        object->name = myr_gl_create_array(resource);
    } else if (resource->kind == MYR_RESOURCE_TEXTURE) {
        object->name = myr_gl_create_texture(content);
    } else if (resource->kind == MYR_RESOURCE_PROGRAM) {
        myr_gl_create_program(resource, content, object);
    } else {
        myr_gl_create_target(gpu, resource, object);
    }
    myr_status status = check_created(gl, resource);
    if (status == MYR_OK) {
        resource->object = object;
    } else {
        delete_object(resource->kind, object);
    }
    return status;
}

static void destroy(myr_resource *resource) {
    myr_gl_enter(resource->gpu);
    delete_object(resource->kind, resource->object);
}

static void shut_down(myr_gpu *gpu) {
    myr_gl *gl = myr_gl_enter(gpu);
    glDeleteVertexArrays(1, &gl->vertex_array);
    glDeleteFramebuffers(1, &gl->copy_framebuffer);
    myr_release(gl);
}

static const myr_backend backend = {MYR_LANGUAGE_GLSL, create,      destroy,     myr_gl_write,
                                    myr_gl_copy,       myr_gl_draw, myr_gl_read, shut_down};

myr_status myr_gpu_create_webgl2(uintptr_t context, bool antialias, myr_gpu **gpu) {
    myr_gl *gl = myr_alloc_zeroed(1, sizeof *gl);
    if (!gl) return MYR_ERROR_OUT_OF_MEMORY;
    gl->context = context;
    myr_gl_enter(&gl->gpu);
    GLint texture_size = 0, renderbuffer_size = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &texture_size);
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &renderbuffer_size);
    size_t side = MYR_MAX(MYR_MIN(texture_size, renderbuffer_size), MYR_LINE_TEXELS),
           texels = MYR_MIN(side, 32768) * MYR_LINE_TEXELS;
    gl->gpu = (myr_gpu){
        .backend = &backend,
        .antialias = antialias,
        .has_multi_draw = emscripten_webgl_enable_WEBGL_multi_draw(context),
        .max_texture_size = side,
        .max_matrix_bytes = texels * 16,
        .max_word_bytes = texels * 4,
        .max_buffer_bytes = INT32_MAX,
        .check_memory = check_memory,
    };
    glGenFramebuffers(1, &gl->copy_framebuffer);
    glGenVertexArrays(1, &gl->vertex_array);
    glBindVertexArray(gl->vertex_array);
    *gpu = &gl->gpu;
    return MYR_OK;
}
