/* The tests' allocator: malloc, with one failure on request. Linking it installs it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The allocation after `successes` more fails, once. A negative number calls that off. */
void fail_allocation_after(int32_t successes);
bool allocation_failure_is_waiting(void);
/* The most bytes that were in use, or asked for on top of those, since the last call. */
size_t take_peak_bytes(void);
void install_test_allocator(void);
