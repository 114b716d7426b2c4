/* Compiling and linking. Any question about a program waits for its compiler, so none is asked until the program is
 * finished. That lets a frame's programs compile side by side. */
#include "gpu/webgl2/webgl2.h"

enum { LOG_SIZE = 1024, COMPLETION_STATUS = 0x91B1 };

/* Browsers word an error as "ERROR: 0:12: what is wrong". */
static void report(myr_resource *program, const char *log) {
    static const char prefix[] = "ERROR: 0:";
    const char *at = log;
    uint32_t line = 0;
    while (*at && strncmp(at, prefix, sizeof prefix - 1) != 0) at++;
    if (*at) {
        for (at += sizeof prefix - 1; *at >= '0' && *at <= '9'; at++) line = line * 10 + (uint32_t)(*at - '0');
        log = at + strspn(at, ": ");
    }
    myr_program_fail(program, line, log, false);
}

static GLuint attach(GLuint program, GLenum stage, const char *source) {
    const char *parts[] = {"#version 300 es\n", stage == GL_VERTEX_SHADER ? "#define MYR_VERTEX_STAGE\n" : "",
                           "#line 1\n", source};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, sizeof parts / sizeof *parts, parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    return shader;
}

static void explain(myr_resource *program, GLuint name, const GLuint shaders[2]) {
    char log[LOG_SIZE] = "";
    for (int i = 0; i < 2 && !log[0]; i++) {
        GLint compiled = 0;
        glGetShaderiv(shaders[i], GL_COMPILE_STATUS, &compiled);
        if (!compiled) glGetShaderInfoLog(shaders[i], sizeof log, NULL, log);
    }
    if (!log[0]) glGetProgramInfoLog(name, sizeof log, NULL, log);
    report(program, log);
}

void myr_gl_create_program(const char *source, myr_gl_object *object) {
    object->name = glCreateProgram();
    object->shaders[0] = attach(object->name, GL_VERTEX_SHADER, source);
    object->shaders[1] = attach(object->name, GL_FRAGMENT_SHADER, source);
    glLinkProgram(object->name);
}

static void delete_shaders(myr_gl_object *object) {
    for (int i = 0; i < 2; i++) {
        glDeleteShader(object->shaders[i]);
        object->shaders[i] = 0;
    }
}

void myr_gl_delete_program(const myr_gl *gl, myr_gl_object *object) {
    if (!gl->gpu.is_guest) glUseProgram(0); /* one in use would linger */
    delete_shaders(object);
    glDeleteProgram(object->name);
}

static void assign_bindings(myr_gl_object *object) {
    static const char *const samplers[MYR_UNIT_COUNT] = {"myr_matrices", "myr_extras", "myr_list", "myr_parts",
                                                         "myr_map"};
    glUseProgram(object->name);
    for (GLint unit = 0; unit < MYR_UNIT_COUNT; unit++)
        glUniform1i(glGetUniformLocation(object->name, samplers[unit]), unit);
    glUniformBlockBinding(object->name, 0, MYR_GL_UNIFORM_BINDING);
    object->subdraw_location = glGetUniformLocation(object->name, "myr_subdraw");
}

myr_status myr_gl_finish_program(myr_resource *program) {
    myr_gl_object *object = program->object;
    if (object->finished) return MYR_OK;
    myr_gl_make_current(program->gpu);
    GLint linked = 0;
    glGetProgramiv(object->name, GL_LINK_STATUS, &linked);
    if (!linked && !myr_gl_is_responding()) return myr_gpu_lost();
    if (linked) {
        assign_bindings(object);
    } else {
        explain(program, object->name, object->shaders);
    }
    delete_shaders(object);
    object->finished = true;
    return MYR_OK;
}

typedef struct compilation {
    myr_gl_wait wait;
    const myr_draw *draws;
    uint32_t draw_count;
    myr_done_callback callback;
    void *user;
} compilation;

static bool is_compiled(const myr_gl_wait *wait) {
    const compilation *asked = (const compilation *)wait;
    GLint complete = 1;
    for (uint32_t i = 0; complete && i < asked->draw_count; i++) {
        const myr_resource *program = asked->draws[i].inputs[MYR_INPUT_PROGRAM];
        if (program->gpu) glGetProgramiv(myr_gl_name(program), COMPLETION_STATUS, &complete);
    }
    return complete;
}

static void end_compiling(myr_gl *gl, myr_gl_wait *wait) {
    compilation asked = *(compilation *)wait;
    myr_release(wait);
    myr_status status = emscripten_is_webgl_context_lost(gl->context) ? myr_gpu_lost() : MYR_OK;
    for (uint32_t i = 0; status == MYR_OK && i < asked.draw_count; i++) {
        myr_resource *program = asked.draws[i].inputs[MYR_INPUT_PROGRAM];
        if (program->gpu) status = myr_gl_finish_program(program);
    }
    myr_gl_restore_state(&gl->gpu);
    asked.callback(asked.user, status);
}

/* Without the extension, a fence at least tells when the browser has got past the links. */
void myr_gl_compile(const myr_pass *pass, myr_done_callback callback, void *user) {
    myr_gl *gl = myr_gl_make_current(pass->gpu);
    compilation *asked = myr_alloc(1, sizeof *asked);
    if (!asked) {
        callback(user, MYR_ERROR_OUT_OF_MEMORY);
        return;
    }
    myr_gl_wait wait = {.is_ready = gl->compiles_in_parallel ? is_compiled : NULL, .end = end_compiling};
    *asked = (compilation){wait, pass->draws, pass->draw_count, callback, user};
    myr_gl_begin_wait(gl, &asked->wait);
}
