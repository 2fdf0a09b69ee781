// The one multi-threaded driver: a job is cut into pieces, the pieces are worked on in parallel,
// and what they write comes out in the order in which they were taken.
#pragma once

#include "base/buffer.h"

enum { THREADS_MAX = 8 };

// The CPUs this process may run on, or $SYMPIPE_THREADS; from 1 to THREADS_MAX.
uint32_t thread_count(void);

// A piece writes here. Whatever is in `bytes` when its work ends is written, even after an error.
struct ordered_output {
	struct buffer bytes;
	struct ordered_run *run;
	uint64_t ticket;
	bool is_held; // `bytes` has gaps, so it must not be spilled
};

struct ordered_job {
	void *context;
	// Each thread has this much state, zeroed at first, which the callbacks get as `worker`.
	size_t worker_size;
	// For work that depends on earlier pieces.
	bool single_threaded;

	// Claims the next piece, if there is one. One thread at a time.
	struct error *(*take)(void *context, void *worker, bool *taken);
	// Runs in parallel.
	struct error *(*work)(void *context, void *worker, struct ordered_output *output);
	// Optional. Runs in the pieces' order, one at a time; gets and returns the work's outcome.
	struct error *(*settle)(void *context, void *worker, struct error *outcome);
	// Optional. Makes a `take` that waits for input give up, because the job has failed.
	void (*interrupt)(void *context);
	// Optional. Runs once for each worker, after all threads have ended.
	void (*release)(void *context, void *worker);
};

// Writes to standard output. Stops at the first error in the pieces' order. Threads start only
// when a second piece turns up, so that small jobs pay nothing for them.
struct error *ordered_run(const struct ordered_job *job);

struct error *ordered_write_now(struct ordered_output *output);

static inline bool ordered_is_full(const struct ordered_output *output)
{
	enum { SPILL_SIZE = 1 << 20 };
	return output->bytes.size >= SPILL_SIZE;
}

// Call between rows: keeps memory bounded however much one piece writes.
static inline struct error *ordered_spill(struct ordered_output *output)
{
	return ordered_is_full(output) && !output->is_held ? ordered_write_now(output) : NULL;
}
