#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { SIMD_ALIGNMENT = 16, CACHE_LINE = 64, LARGE_BYTES = 4096 };

/* Stands right before the memory handed out. */
typedef struct header {
    size_t bytes;
    uint32_t references;
    uint32_t offset;
} header;

static void *allocate_with_malloc(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void deallocate_with_free(void *user, void *memory, size_t size) {
    (void)user, (void)size;
    free(memory);
}

static myr_allocator allocator = {allocate_with_malloc, deallocate_with_free, NULL};
static atomic_size_t bytes_in_use;

size_t myr_bytes_in_use(void) {
    return atomic_load_explicit(&bytes_in_use, memory_order_relaxed);
}

myr_status myr_set_allocator(const myr_allocator *chosen) {
    if (chosen && !(chosen->allocate && chosen->deallocate))
        return myr_fail(MYR_ERROR_OUT_OF_RANGE, "number of allocator functions (2)",
                        chosen->allocate || chosen->deallocate);
    if (myr_bytes_in_use()) return myr_fail(MYR_ERROR_MEMORY_IN_USE, "bytes in use", (double)myr_bytes_in_use());
    allocator = chosen ? *chosen : (myr_allocator){allocate_with_malloc, deallocate_with_free, NULL};
    return MYR_OK;
}

/* A matrix that straddles two cache lines costs two misses. */
static size_t alignment_for(size_t bytes) {
    return bytes >= LARGE_BYTES ? CACHE_LINE : SIMD_ALIGNMENT;
}

static size_t padded_size(size_t bytes) {
    return bytes + sizeof(header) + alignment_for(bytes);
}

void *myr_alloc(size_t count, size_t size) {
    double wanted = (double)count * (double)size;
    size_t bytes = count * size;
    bool too_large = wanted > (double)UINT32_MAX - LARGE_BYTES;
    char *start = too_large ? NULL : allocator.allocate(allocator.user, padded_size(bytes));
    if (!start) {
        myr_record_error("bytes needed", -1, wanted);
        return NULL;
    }
    size_t offset = sizeof(header) + (0 - ((uintptr_t)start + sizeof(header))) % alignment_for(bytes);
    ((header *)(start + offset))[-1] = (header){bytes, 1, (uint32_t)offset};
    atomic_fetch_add_explicit(&bytes_in_use, bytes, memory_order_relaxed);
    return start + offset;
}

void *myr_alloc_zeroed(size_t count, size_t size) {
    void *memory = myr_alloc(count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void *myr_duplicate(const void *source, size_t count, size_t size) {
    void *memory = myr_alloc(count, size);
    return memory && count ? memcpy(memory, source, count * size) : memory;
}

void *myr_retain(void *memory) {
    if (memory) ((header *)memory)[-1].references++;
    return memory;
}

bool myr_is_shared(const void *memory) {
    return ((const header *)memory)[-1].references > 1;
}

void myr_release(void *memory) {
    if (!memory) return;
    header *head = (header *)memory - 1;
    if (--head->references) return;
    atomic_fetch_sub_explicit(&bytes_in_use, head->bytes, memory_order_relaxed);
    allocator.deallocate(allocator.user, (char *)memory - head->offset, padded_size(head->bytes));
}

myr_status myr_array_grow(void *items, uint32_t *capacity, uint32_t count, uint32_t wanted, size_t size) {
    uint32_t grown = MYR_MAX(wanted, *capacity + *capacity / 2);
    void *fresh = myr_alloc(grown, size);
    if (!fresh) return MYR_ERROR_OUT_OF_MEMORY;
    void *old;
    memcpy(&old, items, sizeof old);
    if (count) memcpy(fresh, old, count * size);
    myr_release(old);
    memcpy(items, &fresh, sizeof fresh);
    *capacity = grown;
    return MYR_OK;
}
