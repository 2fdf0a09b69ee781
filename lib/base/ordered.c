#include "base/ordered.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/file.h"
#include "base/number.h"

// Aligned, so that one thread's writes do not evict another's buffer pointers.
struct lane {
	_Alignas(CACHE_LINE) struct ordered_output output;
	void *worker;
	pthread_t thread;
};

struct ordered_run {
	struct lane lanes[THREADS_MAX];
	const struct ordered_job *job;
	atomic_bool failed;

	pthread_mutex_t take_lock;
	uint64_t next_ticket;
	uint32_t lane_count, lane_limit;
	bool exhausted;

	pthread_mutex_t turn_lock;
	pthread_cond_t turn_changed;
	uint64_t turn; // the ticket that may write, settle and set `err`
	struct error *err;
};

uint32_t thread_count(void)
{
	uint64_t count;
	cpu_set_t cpus;
	if (!parse_decimal(span_of(getenv("SYMPIPE_THREADS")), &count) || count == 0)
		count = sched_getaffinity(0, sizeof(cpus), &cpus) == 0 ?
				(uint64_t)CPU_COUNT(&cpus) :
				THREADS_MAX;
	return (uint32_t)MIN(count, (uint64_t)THREADS_MAX);
}

static void wait_for_turn(const struct ordered_output *output)
{
	struct ordered_run *run = output->run;
	pthread_mutex_lock(&run->turn_lock);
	while (run->turn != output->ticket)
		pthread_cond_wait(&run->turn_changed, &run->turn_lock);
	pthread_mutex_unlock(&run->turn_lock);
}

static void pass_turn(struct ordered_run *run)
{
	pthread_mutex_lock(&run->turn_lock);
	run->turn++;
	pthread_cond_broadcast(&run->turn_changed);
	pthread_mutex_unlock(&run->turn_lock);
}

static void fail(struct ordered_run *run, struct error *err)
{
	run->err = error_first(run->err, err);
	run->failed = true;
	if (run->job->interrupt)
		run->job->interrupt(run->job->context);
}

struct error *ordered_write_now(struct ordered_output *output)
{
	wait_for_turn(output);
	if (!output->run->failed) {
		struct error *err = file_flush(STDOUT_FILENO, &output->bytes, "stdout");
		if (!err)
			return NULL;
		fail(output->run, err);
	}
	return error_create("the job has already failed");
}

static void *run_lane(void *argument);

static struct error *lane_init(struct lane *lane, struct ordered_run *run)
{
	const size_t size = (size_t)align_up(run->job->worker_size + 1, CACHE_LINE);
	*lane = (struct lane){ .output.run = run, .worker = aligned_alloc(CACHE_LINE, size) };
	if (!lane->worker)
		return error_no_memory();
	memset(lane->worker, 0, size);
	return NULL;
}

// Fewer threads give the same result, so failing to start one is not an error.
static void add_lane(struct ordered_run *run)
{
	struct lane *lane = &run->lanes[run->lane_count];
	if (!lane_init(lane, run) && pthread_create(&lane->thread, NULL, run_lane, lane) == 0) {
		run->lane_count++;
	} else {
		free(lane->worker);
		run->lane_limit = run->lane_count;
	}
}

// A failure to take holds a ticket too, so that it is reported after the pieces before it.
static bool take_piece(struct lane *lane, struct error **err)
{
	struct ordered_run *run = lane->output.run;
	bool taken = false;
	pthread_mutex_lock(&run->take_lock);
	if (!run->exhausted && !run->failed)
		*err = run->job->take(run->job->context, lane->worker, &taken);
	run->exhausted = *err || !taken;
	if (*err || taken)
		lane->output.ticket = run->next_ticket++;
	if (!run->exhausted && lane->output.ticket > 0 && run->lane_count < run->lane_limit)
		add_lane(run);
	pthread_mutex_unlock(&run->take_lock);
	return *err || taken;
}

static void *run_lane(void *argument)
{
	struct lane *lane = argument;
	struct ordered_run *run = lane->output.run;
	const struct ordered_job *job = run->job;
	for (struct error *err = NULL; take_piece(lane, &err); err = NULL) {
		const bool has_piece = !err;
		if (has_piece)
			err = job->work(job->context, lane->worker, &lane->output);
		err = error_first(err, ordered_write_now(&lane->output));
		if (has_piece && job->settle && !run->failed)
			err = job->settle(job->context, lane->worker, err);
		if (err)
			fail(run, err);
		pass_turn(run);
	}
	return NULL;
}

struct error *ordered_run(const struct ordered_job *job)
{
	struct ordered_run run = {
		.job = job,
		.take_lock = PTHREAD_MUTEX_INITIALIZER,
		.lane_count = 1,
		.lane_limit = job->single_threaded ? 1 : thread_count(),
		.turn_lock = PTHREAD_MUTEX_INITIALIZER,
		.turn_changed = PTHREAD_COND_INITIALIZER,
	};
	TRY(lane_init(&run.lanes[0], &run));
	run_lane(&run.lanes[0]);

	// The first lane ends only once nothing more can be taken, so no lane is added from here
	// on.
	for (uint32_t i = 1; i < run.lane_count; i++)
		pthread_join(run.lanes[i].thread, NULL);
	for (uint32_t i = 0; i < run.lane_count; i++) {
		if (job->release)
			job->release(job->context, run.lanes[i].worker);
		free(run.lanes[i].worker);
		buffer_deinit(&run.lanes[i].output.bytes);
	}
	return run.err;
}
