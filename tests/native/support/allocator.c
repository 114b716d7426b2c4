#include "allocator.h"

#include "base/api.h"

#include <stdlib.h>

static _Thread_local int32_t successes_left = -1;
static _Thread_local size_t peak_bytes;

void fail_allocation_after(int32_t successes) {
    successes_left = successes;
}

bool allocation_failure_is_waiting(void) {
    return successes_left >= 0;
}

size_t take_peak_bytes(void) {
    size_t peak = peak_bytes;
    peak_bytes = myr_bytes_in_use();
    return peak;
}

static void *allocate_or_fail(void *user, size_t size) {
    (void)user;
    if (myr_bytes_in_use() + size > peak_bytes) peak_bytes = myr_bytes_in_use() + size;
    return successes_left >= 0 && successes_left-- == 0 ? NULL : malloc(size);
}

static void deallocate(void *user, void *memory, size_t size) {
    (void)user, (void)size;
    free(memory);
}

__attribute__((constructor)) void install_test_allocator(void) {
    if (myr_set_allocator(&(myr_allocator){allocate_or_fail, deallocate, NULL}) != MYR_OK) abort();
}
