#include "render/program.h"

#include "gpu/resources.h"

#include <ctype.h>

static const char *const part_names[][3] = {
    [MYR_LANGUAGE_GLSL] = {"shader.glsl", "shader.glsl.vertex", "shader.glsl.fragment"},
    [MYR_LANGUAGE_WGSL] = {"shader.wgsl", "shader.wgsl.vertex", "shader.wgsl.fragment"},
};

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

bool myr_mentions(const char *snippet, const char *name) {
    size_t length = strlen(name);
    for (const char *at = snippet; *at; at++) {
        if (!strncmp(at, name, length) && !is_word_character(at[length]) &&
            (at == snippet || !is_word_character(at[-1])))
            return true;
    }
    return false;
}

static void append_constants(myr_text *source, const myr_program *program) {
    static const char *const names[] = {"MYR_LIT", "MYR_MAPPED", "MYR_DISCARDS"};
    if (program->language == MYR_LANGUAGE_WGSL)
        myr_text_append(source,
                        program->variant & MYR_VARIANT_PARTS ? "const MYR_PARTS = true;" : "const MYR_PARTS = false;");
    for (uint32_t i = 0; i < sizeof names / sizeof *names; i++) {
        myr_text_append(source, program->language == MYR_LANGUAGE_GLSL ? "const bool " : "const ");
        myr_text_append(source, names[i]);
        myr_text_append(source, program->variant >> i & 1 ? " = true;" : " = false;");
    }
}

/* In GLSL, a constant could leave out neither an extension nor a sampler. */
static void append_defines(myr_text *source, const myr_program *program, const myr_gpu *gpu) {
    if (!(program->variant & MYR_VARIANT_PARTS)) return;
    myr_text_append(source, "#define MYR_PARTS\n");
    if (gpu->has_multi_draw) myr_text_append(source, "#define MYR_MULTI_DRAW\n");
}

/* Only the attributes that the snippet names, so that the others may be called anything. */
static void append_attributes(myr_text *source, myr_program *program, const char *snippet) {
    static const char *const glsl_types[] = {"float ", "vec2 ", "vec3 ", "vec4 "};
    static const char *const endings[] = {"u).x;", "u).xy;", "u).xyz;", "u);"};
    for (uint32_t i = 0, words_before = 0; i < program->attribute_count;
         words_before += program->attribute_widths[i++]) {
        uint32_t width = program->attribute_widths[i];
        if (!myr_mentions(snippet, program->attribute_names[i])) continue;
        program->reads_attributes = true;
        myr_text_append(source, program->language == MYR_LANGUAGE_GLSL ? glsl_types[width - 1] : "let ");
        myr_text_append(source, program->attribute_names[i]);
        myr_text_append(source, " = myr_attribute(");
        myr_text_append_number(source, words_before);
        myr_text_append(source, "u, ");
        myr_text_append_number(source, width);
        myr_text_append(source, endings[width - 1]);
    }
}

static void append_snippet(myr_text *source, myr_program *program, myr_stage stage, const char *snippet) {
    if (!snippet) return;
    program->snippets[stage].declarations = myr_text_line(source);
    append_attributes(source, program, snippet);
    myr_text_append(source, "{\n");
    program->snippets[stage].first = myr_text_line(source);
    myr_text_append(source, snippet);
    program->snippets[stage].last = myr_text_line(source);
    myr_text_append(source, "\n}");
}

static void assemble(myr_text *source, myr_program *program, const myr_gpu *gpu, const char *shader,
                     char *const snippets[2]) {
    for (const char *marker; (marker = strchr(shader, '$'));) {
        myr_text_append_part(source, shader, (size_t)(marker - shader));
        if (marker[1] == 'D') append_defines(source, program, gpu);
        if (marker[1] == 'C') append_constants(source, program);
        if (marker[1] == 'V') append_snippet(source, program, MYR_STAGE_VERTEX, snippets[MYR_STAGE_VERTEX]);
        if (marker[1] == 'F') append_snippet(source, program, MYR_STAGE_FRAGMENT, snippets[MYR_STAGE_FRAGMENT]);
        for (shader = marker + 1; is_word_character(*shader);) shader++;
    }
    myr_text_append(source, shader);
}

static void record_error(myr_resource *resource, uint32_t line, const char *message, bool late) {
    myr_program *program = (myr_program *)resource;
    if (program->error[0]) return;
    uint32_t fragment_start = program->snippets[MYR_STAGE_FRAGMENT].declarations;
    bool in_fragment = fragment_start && (line >= fragment_start || !program->snippets[MYR_STAGE_VERTEX].first);
    uint32_t first = program->snippets[in_fragment].first, last = program->snippets[in_fragment].last;

    myr_text text = {0};
    myr_text_append(&text, program->part_names[first && line >= program->first_snippet_line ? 1 + in_fragment : 0]);
    if (first && line >= first) {
        /* An unclosed bracket is noticed only after the snippet. */
        myr_text_append(&text, ", line ");
        myr_text_append_number(&text, MYR_MIN(line, last) - first + 1);
    } else if (first && line == first - 1) {
        myr_text_append(&text, ", in the name of an attribute");
    }
    myr_text_append(&text, ": ");
    myr_text_append_part(&text, message, strcspn(message, "\n"));
    const char *error = text.failed ? "shader: it did not compile" : text.characters.items;
    memcpy(program->error, error, MYR_MIN(strlen(error), sizeof program->error - 1));
    myr_text_destroy(&text);
    const myr_gpu_listener *listener = &resource->creator->listener;
    if (program->on_error)
        program->on_error(program->user, program->error);
    else if (late && program->drawn && listener->shader_failed)
        listener->shader_failed(listener->user, program->error);
}

static bool matches(const myr_program *program, const myr_layout *layout, uint32_t variant) {
    if (program->variant != variant || program->attribute_count != (layout ? layout->attribute_count : 0)) return false;
    for (uint32_t i = 0; i < program->attribute_count; i++) {
        if (program->attribute_widths[i] != layout->widths[MYR_COLUMN_ATTRIBUTE + i]) return false;
        if (strcmp(program->attribute_names[i], layout->attributes->names[i]) != 0) return false;
    }
    return true;
}

myr_status myr_program_compile(myr_program *program, myr_gpu *gpu, myr_text *source) {
    program->resource.on_compile_error = record_error;
    program->resource.kind = MYR_RESOURCE_PROGRAM;
    myr_status status =
        source->failed ? MYR_ERROR_OUT_OF_MEMORY : myr_resource_init(&program->resource, gpu, source->characters.items);
    myr_text_destroy(source);
    if (status != MYR_OK) myr_release(program);
    return status;
}

myr_status myr_program_for(myr_list *programs, myr_gpu *gpu, const char *shader, const myr_material *material,
                           const myr_layout *layout, uint32_t variant, myr_program **result) {
    MYR_EACH(myr_program, known, *programs, link) {
        *result = known;
        if (matches(known, layout, variant)) return MYR_OK;
    }
    myr_program *program = myr_alloc_zeroed(1, sizeof *program);
    if (!program) return MYR_ERROR_OUT_OF_MEMORY;
    program->language = gpu->backend->language;
    program->variant = variant;
    program->part_names = part_names[program->language];
    program->first_snippet_line = 1;
    if (layout && layout->attribute_count) {
        program->attribute_count = layout->attribute_count;
        memcpy(program->attribute_widths, layout->widths + MYR_COLUMN_ATTRIBUTE, sizeof program->attribute_widths);
        memcpy(program->attribute_names, layout->attributes->names, sizeof program->attribute_names);
    }
    myr_text source = {0};
    assemble(&source, program, gpu, shader, material->snippets[program->language]);
    MYR_TRY(myr_program_compile(program, gpu, &source));
    myr_list_append(programs, &program->link);
    *result = program;
    return MYR_OK;
}

void myr_programs_destroy(myr_list *programs) {
    MYR_EACH(myr_program, program, *programs, link) {
        myr_resource *resource = &program->resource;
        myr_resource_destroy(&resource);
    }
    *programs = (myr_list){0};
}
