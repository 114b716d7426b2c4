#include "gpu/diffed_buffer.h"

myr_status myr_diffed_buffer_update(myr_diffed_buffer *diffed, myr_gpu *gpu, myr_resource_kind kind, const void *words,
                                    uint32_t count) {
    const size_t word = sizeof(uint32_t);
    if (!count) return MYR_OK;
    /* With room to spare from the start, since a larger buffer takes a whole upload. */
    if (count > diffed->words.capacity) MYR_TRY(MYR_RESERVE(diffed->words, count + count / 8));
    if (!diffed->buffer || diffed->buffer->bytes < count * word) {
        myr_resource *larger;
        size_t bytes = MYR_MAX(count * word, MYR_MIN(diffed->words.capacity * word, myr_byte_limit(gpu, kind)));
        MYR_TRY(myr_buffer_create(gpu, kind, bytes, &larger));
        myr_resource_destroy(&diffed->buffer);
        diffed->buffer = larger;
        diffed->words.count = 0;
    }
    const char *wanted = words;
    uint32_t *held = diffed->words.items, first = 0, end = count;
    while (first < MYR_MIN(count, diffed->words.count) && !memcmp(held + first, wanted + first * word, word)) first++;
    while (end > first && end <= diffed->words.count && !memcmp(held + end - 1, wanted + (end - 1) * word, word)) end--;
    memcpy(held + first, wanted + first * word, (end - first) * word);
    myr_upload(diffed->buffer, first * word, held + first, (end - first) * word);
    diffed->words.count = MYR_MAX(diffed->words.count, count);
    return MYR_OK;
}

void myr_diffed_buffer_destroy(myr_diffed_buffer *diffed) {
    myr_resource_destroy(&diffed->buffer);
    MYR_FREE_ARRAY(diffed->words);
}
