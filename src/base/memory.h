/* Reference-counted allocations, aligned for SIMD and added to myr_bytes_in_use(). A failure records its own error. */
#pragma once

#include "base/status.h"

#include <string.h>

/* Wasm has no prefetch instruction, so this reads a byte. In a loop that does nothing else, the waits overlap. */
static inline void myr_prefetch(const void *address) {
    (void)*(const volatile char *)address;
}

#define MYR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define MYR_MAX(a, b) ((a) > (b) ? (a) : (b))

/* For cache keys, where a false "differs" costs only time. */
#define MYR_SAME_BYTES(a, b) (memcmp((const char *)(a), (const char *)(b), sizeof *(a)) == 0)

void *myr_alloc(size_t count, size_t size);
void *myr_alloc_zeroed(size_t count, size_t size);
void *myr_duplicate(const void *source, size_t count, size_t size);
/* Add and drop a reference. An allocation starts with one, and is freed with its last. Both accept NULL. */
void *myr_retain(void *memory);
void myr_release(void *memory);
bool myr_is_shared(const void *memory);

/* A growing array. Zeroed is empty. */
#define MYR_ARRAY(type)                                       \
    struct {                                                  \
        type *items; /* NOLINT(bugprone-macro-parentheses) */ \
        uint32_t count, capacity;                             \
    }

/* Makes room for `wanted` items in all, keeping the first `count`. */
#define MYR_RESERVE(array, wanted)                                                                             \
    ((wanted) <= (array).capacity ? MYR_OK                                                                     \
                                  : myr_array_grow(&(array).items, &(array).capacity, (array).count, (wanted), \
                                                   sizeof(__typeof__(*(array).items)[1])))

#define MYR_FREE_ARRAY(array) (myr_release((array).items), (array).items = NULL, (array).count = (array).capacity = 0)

myr_status myr_array_grow(void *items, uint32_t *capacity, uint32_t count, uint32_t wanted, size_t size);

typedef MYR_ARRAY(uint32_t) myr_words;
