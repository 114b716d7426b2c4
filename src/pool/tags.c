#include "pool/tags.h"

typedef struct tag_array {
    myr_cache cache;
    uint8_t *bytes;
    uint32_t rows; /* later rows have the tag 0 */
} tag_array;

static void release(myr_cache *cache) {
    myr_release(((tag_array *)cache)->bytes);
}

uint8_t *myr_tags_ensure(myr_list *tags, myr_list *owner, uint32_t rows) {
    tag_array *array = myr_cache_ensure(sizeof *array, tags, owner, release);
    if (!array) return NULL;
    if (array->rows >= rows) return array->bytes;
    uint8_t *bytes = myr_alloc_zeroed(rows, 1);
    if (!bytes) return NULL;
    if (array->rows) memcpy(bytes, array->bytes, array->rows);
    myr_release(array->bytes);
    array->bytes = bytes;
    array->rows = rows;
    return bytes;
}

void myr_tags_reset(const myr_list *tags, uint32_t first, uint32_t end) {
    MYR_EACH(tag_array, array, *tags, cache.of_source) {
        for (uint32_t row = first; row < MYR_MIN(end, array->rows); row++) array->bytes[row] = 0;
    }
}

void myr_tags_move(const myr_list *from, uint32_t from_row, myr_list *to, uint32_t to_row, uint32_t to_rows) {
    MYR_EACH(tag_array, array, *from, cache.of_source) {
        if (from_row >= array->rows || !array->bytes[from_row]) continue;
        uint8_t *destination = myr_tags_ensure(to, array->cache.owner, to_rows);
        if (destination) destination[to_row] = array->bytes[from_row];
        array->bytes[from_row] = 0;
    }
}
