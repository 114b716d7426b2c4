/* Making each allocation of a call fail in turn. */
#pragma once

#include "base/api.h"

typedef struct alloc_faults {
    bool enabled;  /* otherwise the call is made once, with nothing failing */
    bool gives_up; /* now and then, so that other calls follow a failure too */
    myr_status status;
    int32_t successes; /* allocations before the one that fails */
    uint32_t tries;
    size_t most_bytes;
} alloc_faults;

/* Makes `call` until no allocation in it fails, and `after_failure` each time it runs out of memory. The outcome
 * is left in `trial.status`. */
#define FAIL_EACH_ALLOCATION(trial, call, after_failure)                        \
    for (alloc_faults_start(&(trial)); alloc_faults_begin_try(&(trial));) {     \
        if (alloc_faults_end_try(&(trial), call)) (after_failure); /* NOLINT */ \
    }

void alloc_faults_start(alloc_faults *trial);
bool alloc_faults_begin_try(alloc_faults *trial);
/* Whether the call ran out of memory. */
bool alloc_faults_end_try(alloc_faults *trial, myr_status status);
/* How many calls have run out so far, for tests to show that some did. */
uint32_t alloc_faults_count(void);

static inline bool ran_out(myr_status status) {
    return status == MYR_ERROR_OUT_OF_MEMORY || status == MYR_ERROR_GPU_MEMORY;
}
