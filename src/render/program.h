/* Shader programs: the backend's source with a material's snippets filled in. */
#pragma once

#include "base/text.h"
#include "pool/layout.h"
#include "render/material.h"

/* What is decided at compile time. */
enum {
    MYR_VARIANT_LIT = 1,
    MYR_VARIANT_MAPPED = 2,
    MYR_VARIANT_DISCARDS = 4, /* costs the early depth test, so only where needed */
    MYR_VARIANT_PARTS = 8,    /* draws the parts of models */
};

enum { MYR_MAX_SHADER_ERROR = 512 };

typedef struct myr_program {
    myr_resource resource;
    myr_link link;
    myr_language language;
    uint32_t variant;
    bool reads_attributes;
    bool drawn; /* until then a late error spoils no frame, and is left for myr_renderer_compile to report */
    uint32_t attribute_count, attribute_widths[MYR_MAX_ATTRIBUTES];
    char attribute_names[MYR_MAX_ATTRIBUTES][MYR_MAX_ATTRIBUTE_NAME + 1];
    struct {
        uint32_t declarations, first, last; /* lines of the whole source; 0 without a snippet */
    } snippets[2];
    char error[MYR_MAX_SHADER_ERROR];
    /* What an error calls the source as a whole, the first snippet and the second. */
    const char *const *part_names;
    uint32_t first_snippet_line; /* an error before it is put down to the whole */
    /* If set, receives the error in place of the GPU's listener. */
    void (*on_error)(void *user, const char *message);
    void *user;
} myr_program;

/* Finds the program in `programs`, or compiles and adds it. `layout` is NULL for a material with no snippet.
 * A program that did not compile is kept and returned too, with its error. */
myr_status myr_program_for(myr_list *programs, myr_gpu *gpu, const char *shader, const myr_material *material,
                           const myr_layout *layout, uint32_t variant, myr_program **program);
void myr_programs_destroy(myr_list *programs);
/* Compiles a program from myr_alloc. Frees the source, and on failure the program. */
myr_status myr_program_compile(myr_program *program, myr_gpu *gpu, myr_text *source);
/* Whether the snippet holds `name` as a whole word. */
bool myr_mentions(const char *snippet, const char *name);
