/* Compiling and linking. */
#include "gpu/webgl2/webgl2.h"

enum { LOG_SIZE = 1024 };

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

void myr_gl_create_program(myr_resource *program, const char *source, myr_gl_object *object) {
    static const char *const samplers[MYR_UNIT_COUNT] = {"myr_matrices", "myr_extras", "myr_list", "myr_parts",
                                                         "myr_map"};
    GLuint name = glCreateProgram(),
           shaders[2] = {attach(name, GL_VERTEX_SHADER, source), attach(name, GL_FRAGMENT_SHADER, source)};
    GLint linked = 0;
    glLinkProgram(name);
    glGetProgramiv(name, GL_LINK_STATUS, &linked);
    if (linked) {
        glUseProgram(name);
        for (GLint unit = 0; unit < MYR_UNIT_COUNT; unit++)
            glUniform1i(glGetUniformLocation(name, samplers[unit]), unit);
        object->subdraw_location = glGetUniformLocation(name, "myr_subdraw");
    } else {
        explain(program, name, shaders);
    }
    glDeleteShader(shaders[0]);
    glDeleteShader(shaders[1]);
    object->name = name;
}
