// When things in a capture happened, in nanoseconds since 1970. It does not say so itself, and
// without build ids only this can show that a file has not changed since it ran. The results mean
// something only on the machine that recorded it.
#pragma once

#include "perf/capture.h"

// `time` is a record's. Where the clocks cannot be matched, the result errs towards the past.
uint64_t recording_moment(const struct perf_capture *capture, uint64_t time);
// 0 and UINT64_MAX where the file does not show them.
uint64_t recording_start(const struct perf_capture *capture);
uint64_t recording_end(const struct perf_capture *capture);
