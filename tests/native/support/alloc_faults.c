#include "alloc_faults.h"

#include "check.h"
#include "choices.h"

static _Thread_local uint32_t failures;

void alloc_faults_start(alloc_faults *trial) {
    trial->tries = 0;
    trial->successes = 0;
    trial->most_bytes = myr_bytes_in_use();
}

bool alloc_faults_begin_try(alloc_faults *trial) {
    if (trial->tries++ && (!ran_out(trial->status) || (trial->gives_up && one_in(16)))) return false;
    if (trial->enabled) fail_allocation_after(trial->successes);
    return true;
}

bool alloc_faults_end_try(alloc_faults *trial, myr_status status) {
    trial->status = status;
    if (!ran_out(status)) {
        fail_allocation_after(-1);
        return false;
    }
    CHECK(trial->enabled && !allocation_failure_is_waiting());
    /* A cache that the failed call kept renumbers the allocations of the next. */
    trial->successes = myr_bytes_in_use() > trial->most_bytes ? 0 : trial->successes + 1;
    trial->most_bytes = MYR_MAX(trial->most_bytes, myr_bytes_in_use());
    failures++;
    return true;
}

uint32_t alloc_faults_count(void) {
    return failures;
}
