/* The tests' allocator: malloc, with one failure on request. Linking it installs it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The allocation after `successes` more fails, once. A negative number calls that off. */
void fail_allocation_after(int32_t successes);
bool allocation_failure_is_waiting(void);
void install_test_allocator(void);
