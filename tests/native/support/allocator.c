#include "allocator.h"

#include "base/api.h"

#include <stdlib.h>

static _Thread_local int32_t successes_left = -1;

void fail_allocation_after(int32_t successes) {
    successes_left = successes;
}

bool allocation_failure_is_waiting(void) {
    return successes_left >= 0;
}

static void *allocate_or_fail(void *user, size_t size) {
    (void)user;
    return successes_left >= 0 && successes_left-- == 0 ? NULL : malloc(size);
}

static void deallocate(void *user, void *memory, size_t size) {
    (void)user, (void)size;
    free(memory);
}

__attribute__((constructor)) void install_test_allocator(void) {
    if (myr_set_allocator(&(myr_allocator){allocate_or_fail, deallocate, NULL}) != MYR_OK) abort();
}
