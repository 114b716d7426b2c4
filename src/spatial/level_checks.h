/* What meshes and models ask of their levels of detail. */
#pragma once

#include "base/status.h"

static inline myr_status myr_check_level_count(uint32_t added) {
    if (added < MYR_MAX_LEVELS) return MYR_OK;
    return myr_fail(MYR_ERROR_OUT_OF_RANGE, "number of added levels (at most 15)", added);
}

static inline myr_status myr_check_level(double distance, double hysteresis) {
    if (!(distance >= 0)) return myr_fail(MYR_ERROR_OUT_OF_RANGE, "distance (0 or more)", distance);
    if (hysteresis >= 0 && hysteresis <= 1) return MYR_OK;
    return myr_fail(MYR_ERROR_OUT_OF_RANGE, "hysteresis (0 to 1)", hysteresis);
}

static inline myr_status myr_check_max_distance(double distance) {
    return distance >= 0 ? MYR_OK : myr_fail(MYR_ERROR_OUT_OF_RANGE, "max_distance (0 or more)", distance);
}
