/* Finding out whether the GPU had memory. Asking waits for it, so one question covers all that a frame created. */
#include "gpu/webgl2/webgl2.h"

enum { BYTES_WORTH_A_QUERY = 1 << 20 };

void myr_gl_note_unchecked(myr_gl *gl, myr_resource *resource) {
    myr_gl_unchecked *unchecked = &gl->unchecked;
    unchecked->bytes += resource->bytes;
    if (resource->bytes <= (unchecked->largest ? unchecked->largest->bytes : 0)) return;
    myr_release(unchecked->largest);
    unchecked->largest = myr_retain(resource);
}

/* Each kind of error has a flag of its own, and they come in any order. */
bool myr_gl_take_memory_error(myr_gl *gl) {
    bool found = false;
    for (GLenum error; !gl->gpu.is_guest && (error = glGetError()) != GL_NO_ERROR;) found |= error == GL_OUT_OF_MEMORY;
    gl->memory_failures += found;
    return found;
}

static bool has_storage(const myr_resource *resource) {
    GLint answer = 0;
    if (resource->kind <= MYR_RESOURCE_UNIFORMS) {
        glBindBuffer(GL_COPY_WRITE_BUFFER, myr_gl_name(resource));
        glGetBufferParameteriv(GL_COPY_WRITE_BUFFER, GL_BUFFER_SIZE, &answer);
    } else if (resource->kind <= MYR_RESOURCE_TEXTURE) {
        myr_gl_bind_texture(0, myr_gl_name(resource));
        glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_IMMUTABLE_FORMAT, &answer);
    } else {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, myr_gl_name(resource));
        answer = glCheckFramebufferStatus(GL_READ_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
    }
    return answer;
}

/* The error flags are the host's, so a guest asks the object that is the likeliest to have failed. */
bool myr_gl_lacked_memory(myr_gl *gl, myr_gl_unchecked unchecked) {
    const myr_resource *largest = unchecked.largest;
    if (!largest) return false;
    myr_gl_make_current(&gl->gpu);
    if (!gl->gpu.is_guest) return myr_gl_take_memory_error(gl);
    bool lacked =
        largest->gpu && largest->bytes >= BYTES_WORTH_A_QUERY && !has_storage(largest) && myr_gl_is_responding();
    gl->memory_failures += lacked;
    return lacked;
}

myr_status myr_gl_check_memory(myr_gpu *gpu) {
    myr_gl *gl = (myr_gl *)gpu;
    myr_gl_unchecked unchecked = gl->unchecked;
    gl->unchecked = (myr_gl_unchecked){0};
    bool lacked = myr_gl_lacked_memory(gl, unchecked);
    myr_release(unchecked.largest);
    return lacked ? myr_fail(MYR_ERROR_GPU_MEMORY, "bytes needed", (double)unchecked.bytes) : MYR_OK;
}
