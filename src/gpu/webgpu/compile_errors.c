/* Reduces a compiler's message to one line of text and the number of the line at fault.
 *
 * Chromium's is in that form already. Firefox's is a report, and for a failed validation its own line number is that of
 * the function, so the place and the cause are read from the report:
 *
 *     Shader validation error: Function [2] 'name' is invalid
 *     65 | color.b = vec2f(1);
 *        | ^^^^^^^ naga::ir::Expression [4]
 *        = The type of [6] doesn't match the type stored in [4]
 */
#include "gpu/webgpu/wgpu.h"

typedef struct summary {
    uint32_t line;
    size_t length;
    char text[MYR_WGPU_ERROR_BYTES];
} summary;

/* What follows `word` in the first line of `text`, or NULL. */
static const char *after(const char *text, const char *word) {
    size_t length = strlen(word);
    for (; *text && *text != '\n'; text++) {
        if (!strncmp(text, word, length)) return text + length;
    }
    return NULL;
}

static void append_line(summary *error, const char *text) {
    size_t length = MYR_MIN(strcspn(text, "\n"), sizeof error->text - 1 - error->length);
    memcpy(error->text + error->length, text, length);
    error->length += length;
}

/* Takes the last quoted line that is underlined, and the notes. The function as a whole is marked too. */
static void read_report(summary *error, const char *report) {
    uint32_t quoted = 0;
    for (const char *at = report; (at = strchr(at, '\n'));) {
        at += 1 + strspn(at + 1, " ");
        if (*at >= '0' && *at <= '9') {
            for (quoted = 0; *at >= '0' && *at <= '9'; at++) quoted = quoted * 10 + (uint32_t)(*at - '0');
        } else if (*at == '=') {
            append_line(error, ":");
            append_line(error, at + 1);
        } else if (quoted && after(at, "^") && !after(at, "::Function")) {
            error->line = quoted;
        }
    }
}

void myr_wgpu_report_compile_error(myr_resource *program, uint32_t line, const char *message) {
    summary error = {.line = line};
    message += strspn(message, "\n");
    const char *unparsed = after(message, " parsing error: "), *invalid = after(message, " validation error: ");
    append_line(&error, unparsed ? unparsed : invalid ? invalid : message);
    if (invalid) read_report(&error, invalid);
    myr_program_fail(program, error.line, error.text, true);
}
