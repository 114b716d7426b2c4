/* What the bindings need of trackers beyond myriad.h. */
#pragma once

#include "base/api.h"

/* Like myr_tracker_take_changes, but never joins across unchanged rows. Runs that do not fit wait for the next call. */
myr_status myr_tracker_take_runs(myr_tracker *tracker, myr_range runs[MYR_MAX_RANGES], uint32_t *run_count);
