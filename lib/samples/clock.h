// When a capture was recorded, in nanoseconds since 1970. It does not say so itself, and without
// build ids only this can show that a file has not changed since it ran.
#pragma once

#include "perf/capture.h"

// Means something only on the machine that recorded it.
uint64_t recording_start(const struct perf_capture *capture, uint64_t first_sample_time);
uint64_t recording_end(const struct perf_capture *capture);
