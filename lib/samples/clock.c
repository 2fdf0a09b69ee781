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

// The scheduler's clock starts a little before the one that tells the time since boot.
#define CLOCKS_APART (10 * NANOSECONDS_PER_SECOND)

// perf creates its file before the program starts, and goes on writing for longer than a copy
// takes. A shell's `>` reuses an old file, so the birth of one that holds a pipe's data is no clue.
static bool is_original(const struct perf_capture *capture)
{
	const struct statx *status = &capture->status;
	return (status->stx_mask & STATX_BTIME) && recording_end(capture) != UINT64_MAX &&
	       !capture->sources[0].pipe &&
	       statx_nanoseconds(status->stx_btime) + COPY_SETUP +
			       status->stx_size * COPY_PER_BYTE <
		       recording_end(capture);
}

uint64_t recording_start(const struct perf_capture *capture)
{
	return is_original(capture) ? statx_nanoseconds(capture->status.stx_btime) : 0;
}

uint64_t recording_moment(const struct perf_capture *capture, uint64_t time)
{
	// Records count from boot. After a restart, or by another clock, this comes out too late.
	const uint64_t by_boot = boot_time() + MIN(time, (uint64_t)INT64_MAX);
	const uint64_t end = recording_end(capture);
	const uint64_t start = recording_start(capture);
	if (start)
		return by_boot <= end ? MAX(by_boot, start) : start;
	if (end != UINT64_MAX)
		return MIN(by_boot, end);
	return by_boot <= clock_nanoseconds(CLOCK_REALTIME) + CLOCKS_APART ? by_boot : 0;
}
