// Independent tasks that write no output, spread over the CPUs.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

typedef struct error *task_fn(void *context, size_t index);

// Runs task(context, 0) to task(context, count - 1), and returns one of their errors, if any.
struct error *parallel_for(size_t count, task_fn *task, void *context);

// One task at a time, beside the caller. An all-zero one is idle.
struct background {
	task_fn *task;
	void *context;
	pthread_t thread;
	bool is_running;
};

// Starts task(context, 0) on an idle one; without a second thread, runs it to its end.
struct error *background_start(struct background *background, task_fn *task, void *context);
// Makes it idle, and returns the task's outcome.
struct error *background_wait(struct background *background);
