// Times as nanoseconds since 1970.
#pragma once

#include <stdint.h>
#include <sys/stat.h>
#include <time.h>

#define NANOSECONDS_PER_SECOND UINT64_C(1000000000)

static inline uint64_t statx_nanoseconds(struct statx_timestamp time)
{
	return (uint64_t)time.tv_sec * NANOSECONDS_PER_SECOND + time.tv_nsec;
}

static inline uint64_t clock_nanoseconds(clockid_t clock)
{
	struct timespec time;
	clock_gettime(clock, &time);
	return (uint64_t)time.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)time.tv_nsec;
}

// When this machine started, had it never been suspended. Rounded up to 10 ms, so that two readings
// nearly always agree.
static inline uint64_t boot_time(void)
{
	const uint64_t step = NANOSECONDS_PER_SECOND / 100;
	const uint64_t now = clock_nanoseconds(CLOCK_REALTIME);
	return ((now - clock_nanoseconds(CLOCK_MONOTONIC_RAW)) / step + 1) * step;
}
