#include "base/text.h"

#include <string.h>

void myr_text_append_part(myr_text *text, const char *part, size_t length) {
    uint32_t end = text->characters.count + (uint32_t)length;
    text->failed = text->failed || MYR_RESERVE(text->characters, end + 1) != MYR_OK;
    if (text->failed) return;
    memcpy(text->characters.items + text->characters.count, part, length);
    text->characters.items[end] = '\0';
    text->characters.count = end;
}

void myr_text_append(myr_text *text, const char *part) {
    myr_text_append_part(text, part, strlen(part));
}

void myr_text_append_number(myr_text *text, uint32_t number) {
    char digits[10];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    myr_text_append_part(text, digits + first, sizeof digits - first);
}

void myr_text_destroy(myr_text *text) {
    MYR_FREE_ARRAY(text->characters);
    text->failed = false;
}

uint32_t myr_text_line(const myr_text *text) {
    uint32_t line = 1;
    for (uint32_t i = 0; i < text->characters.count; i++) line += text->characters.items[i] == '\n';
    return line;
}

char *myr_string_duplicate(const char *string) {
    return myr_duplicate(string, strlen(string) + 1, 1);
}
