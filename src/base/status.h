/* Recording why a call failed. */
#pragma once

#include "base/api.h"

#define MYR_TRY(call)                                    \
    do {                                                 \
        myr_status tried_status = (call);                \
        if (tried_status != MYR_OK) return tried_status; \
    } while (0)

void myr_record_error(const char *subject, int32_t position, double value);

static inline myr_status myr_fail_at(myr_status status, const char *subject, uint32_t position, double value) {
    myr_record_error(subject, (int32_t)position, value);
    return status;
}

static inline myr_status myr_fail(myr_status status, const char *subject, double value) {
    myr_record_error(subject, -1, value);
    return status;
}

myr_status myr_check_floats(const char *subject, const float *values, uint32_t count);
myr_status myr_check_doubles(const char *subject, const double *values, uint32_t count);
