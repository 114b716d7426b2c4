/* Building strings in counted memory. */
#pragma once

#include "base/memory.h"

/* Zeroed is empty. After a failed allocation, further appends do nothing. */
typedef struct myr_text {
    MYR_ARRAY(char) characters; /* terminated once anything has been appended */
    bool failed;
} myr_text;

void myr_text_append_part(myr_text *text, const char *part, size_t length);
void myr_text_append(myr_text *text, const char *part);
void myr_text_append_number(myr_text *text, uint32_t number);
void myr_text_destroy(myr_text *text);
/* The line, from 1, on which the text ends. */
uint32_t myr_text_line(const myr_text *text);
char *myr_string_duplicate(const char *string);
