#include "simulation/kernel_program.h"

/* An error before both snippets is a call that finds no fitting function. */
static const char *const part_names[] = {"spawn or update", "spawn", "update"};

myr_status myr_program_of_kernels(myr_gpu *gpu, const char *shader, char *const snippets[2], myr_program **result) {
    myr_program *program = myr_alloc_zeroed(1, sizeof *program);
    if (!program) return MYR_ERROR_OUT_OF_MEMORY;
    myr_text source = {0};
    myr_text_append(&source, shader);
    for (int i = 0; i < 2; i++) {
        program->snippets[i].declarations = program->snippets[i].first = myr_text_line(&source);
        myr_text_append(&source, snippets[i]);
        program->snippets[i].last = myr_text_line(&source);
        /* An unclosed bracket is noticed here, and so blamed on the right snippet. */
        myr_text_append(&source, i ? "\n" : "\nalias MyrEndOfSpawn = u32;\n");
    }
    program->part_names = part_names;
    program->first_snippet_line = program->snippets[0].first;
    MYR_TRY(myr_program_compile(program, gpu, &source));
    *result = program;
    return MYR_OK;
}
