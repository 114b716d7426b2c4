/* Buffers, textures, and arrays: textures that stand in for storage buffers. */
#include "base/vertex.h"
#include "gpu/webgl2/webgl2.h"

/* The binding to write through. Binding GL_ELEMENT_ARRAY_BUFFER would change the bound vertex array. */
static GLenum binding_of(const myr_resource *buffer) {
    return buffer->kind == MYR_RESOURCE_UNIFORMS ? GL_UNIFORM_BUFFER : GL_COPY_WRITE_BUFFER;
}

static size_t texel_bytes(const myr_resource *array) {
    return array->kind == MYR_RESOURCE_MATRICES ? 16 : 4;
}

/* It holds the attributes' set-up, so that no draw repeats it. */
static GLuint create_vertex_array(GLuint vertices) {
    GLuint name;
    glGenVertexArrays(1, &name);
    glBindVertexArray(name);
    glBindBuffer(GL_ARRAY_BUFFER, vertices);
    for (GLuint i = 0; i < MYR_VERTEX_FIELDS; i++) {
        glEnableVertexAttribArray(i);
        const void *offset = (const void *)myr_vertex_fields[i].offset; /* NOLINT(performance-no-int-to-ptr) */
        glVertexAttribPointer(i, myr_vertex_fields[i].floats, GL_FLOAT, GL_FALSE, sizeof(myr_vertex), offset);
    }
    return name;
}

void myr_gl_create_buffer(const myr_gl *gl, const myr_resource *buffer, myr_gl_object *object) {
    glGenBuffers(1, &object->name);
    if (buffer->kind == MYR_RESOURCE_VERTICES) object->vertex_array = create_vertex_array(object->name);
    if (buffer->kind == MYR_RESOURCE_INDICES) {
        /* A buffer's first binding decides whether it may hold indices. */
        glBindVertexArray(gl->empty_vertex_array);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, object->name);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    }
    glBindBuffer(binding_of(buffer), object->name);
    glBufferData(binding_of(buffer), (GLsizeiptr)buffer->bytes, NULL,
                 buffer->kind == MYR_RESOURCE_UNIFORMS ? GL_DYNAMIC_DRAW : GL_STATIC_DRAW);
}

static GLuint create_storage(GLenum format, size_t levels, size_t width, size_t height, GLint minify, GLint magnify) {
    GLuint name;
    glGenTextures(1, &name);
    myr_gl_bind_texture(0, name);
    glTexStorage2D(GL_TEXTURE_2D, (GLsizei)levels, format, (GLsizei)width, (GLsizei)height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, minify);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, magnify);
    return name;
}

GLuint myr_gl_create_array(const myr_resource *array) {
    size_t texels = array->bytes / texel_bytes(array), lines = (texels + MYR_LINE_TEXELS - 1) / MYR_LINE_TEXELS;
    GLenum format = array->kind == MYR_RESOURCE_MATRICES ? GL_RGBA32UI : GL_R32UI;
    return create_storage(format, 1, MYR_MIN(texels, MYR_LINE_TEXELS), lines, GL_NEAREST, GL_NEAREST);
}

GLuint myr_gl_create_texture(myr_gl *gl, const myr_image *image) {
    myr_gl_reset_state(gl, MYR_GL_STATE_UNPACK);
    GLuint name = create_storage(GL_SRGB8_ALPHA8, image->levels, image->width, image->height,
                                 image->nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR,
                                 image->nearest ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, image->repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, image->repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    const uint8_t *pixels = image->pixels;
    for (uint32_t level = 0; level < image->levels; level++) {
        size_t width = myr_mipmap_side(image->width, level), height = myr_mipmap_side(image->height, level);
        glTexSubImage2D(GL_TEXTURE_2D, (GLint)level, 0, 0, (GLsizei)width, (GLsizei)height, GL_RGBA, GL_UNSIGNED_BYTE,
                        pixels);
        pixels += width * height * 4;
    }
    return name;
}

typedef struct rectangle {
    GLint x, y;
    GLsizei width, height;
} rectangle;

/* The largest rectangle that starts a stretch of texels: whole lines, or else part of one. */
static rectangle first_rectangle(size_t first, size_t count) {
    size_t x = first % MYR_LINE_TEXELS, lines = x == 0 ? count / MYR_LINE_TEXELS : 0;
    return (rectangle){(GLint)x, (GLint)(first / MYR_LINE_TEXELS), (GLsizei)MYR_MIN(count, MYR_LINE_TEXELS - x),
                       (GLsizei)MYR_MAX(lines, 1)};
}

void myr_gl_write(myr_resource *buffer, size_t offset, const void *data, size_t bytes) {
    myr_gl *gl = myr_gl_make_current(buffer->gpu);
    if (buffer->kind <= MYR_RESOURCE_UNIFORMS) {
        glBindBuffer(binding_of(buffer), myr_gl_name(buffer));
        glBufferSubData(binding_of(buffer), (GLintptr)offset, (GLsizeiptr)bytes, data);
        return;
    }
    size_t size = texel_bytes(buffer);
    myr_gl_reset_state(gl, MYR_GL_STATE_UNPACK);
    myr_gl_bind_texture(0, myr_gl_name(buffer));
    for (size_t done = 0; done < bytes;) {
        rectangle area = first_rectangle((offset + done) / size, (bytes - done) / size);
        glTexSubImage2D(GL_TEXTURE_2D, 0, area.x, area.y, area.width, area.height,
                        size == 16 ? GL_RGBA_INTEGER : GL_RED_INTEGER, GL_UNSIGNED_INT, (const char *)data + done);
        done += size * area.width * area.height;
    }
}

void myr_gl_copy(myr_resource *from, size_t from_offset, myr_resource *to, size_t to_offset, size_t bytes) {
    const myr_gl *gl = myr_gl_make_current(to->gpu);
    if (to->kind <= MYR_RESOURCE_UNIFORMS) {
        /* Only these two bindings take index buffers as well as others. */
        glBindBuffer(GL_COPY_READ_BUFFER, myr_gl_name(from));
        glBindBuffer(GL_COPY_WRITE_BUFFER, myr_gl_name(to));
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)from_offset, (GLintptr)to_offset,
                            (GLsizeiptr)bytes);
        return;
    }
    size_t size = texel_bytes(from);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, gl->copy_framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, myr_gl_name(from), 0);
    myr_gl_bind_texture(0, myr_gl_name(to));
    for (size_t done = 0; done < bytes;) {
        rectangle source = first_rectangle((from_offset + done) / size, (bytes - done) / size);
        rectangle target = first_rectangle((to_offset + done) / size, (bytes - done) / size);
        GLsizei width = MYR_MIN(source.width, target.width), height = MYR_MIN(source.height, target.height);
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, target.x, target.y, source.x, source.y, width, height);
        done += size * width * height;
    }
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
}
