#include "samples/clock.h"

#include "base/clock.h"

enum {
	// Even a slow disk copies a byte in this many nanoseconds, and a small file in COPY_SETUP.
	COPY_PER_BYTE = 10,
	COPY_SETUP = 20 * 1000 * 1000,
};

uint64_t recording_end(const struct perf_capture *capture)
{
	const uint64_t modified = statx_nanoseconds(capture->status.stx_mtime);
	return modified ? modified : UINT64_MAX;
}

// perf creates its file before the program starts, and goes on writing for longer than a copy
// takes. A shell's `>` reuses an old file, so the birth of one that holds a pipe's data is no clue.
static bool is_original(const struct perf_capture *capture)
{
	const struct statx *status = &capture->status;
	return (status->stx_mask & STATX_BTIME) && !capture->sources[0].pipe &&
	       statx_nanoseconds(status->stx_btime) + COPY_SETUP +
			       status->stx_size * COPY_PER_BYTE <
		       recording_end(capture);
}

uint64_t recording_start(const struct perf_capture *capture, uint64_t first_sample_time)
{
	// Sample times count from boot. If that was an earlier one, this comes out too late, and
	// the file's own times are the better bound.
	const uint64_t by_samples = boot_time() + MIN(first_sample_time, (uint64_t)INT64_MAX);
	if (is_original(capture))
		return statx_nanoseconds(capture->status.stx_btime);
	return MIN(by_samples, recording_end(capture));
}
