#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/memory.h"
#include "base/ordered.h"

struct tasks {
	task_fn *task;
	void *context;
	size_t count;
	atomic_size_t next;
};

static void *run_tasks(void *argument)
{
	struct tasks *tasks = argument;
	for (size_t index; (index = tasks->next++) < tasks->count;)
		TRY(tasks->task(tasks->context, index));
	return NULL;
}

struct error *parallel_for(size_t count, task_fn *task, void *context)
{
	struct tasks tasks = { .task = task, .context = context, .count = count };
	const size_t wanted = MIN(count, thread_count());
	pthread_t helpers[THREADS_MAX];
	size_t started = 0;
	while (started + 1 < wanted &&
	       pthread_create(&helpers[started], NULL, run_tasks, &tasks) == 0)
		started++;

	struct error *err = run_tasks(&tasks);
	while (started) {
		void *outcome;
		pthread_join(helpers[--started], &outcome);
		err = error_first(err, outcome);
	}
	return err;
}

static void *run_in_background(void *argument)
{
	const struct background *background = argument;
	return background->task(background->context, 0);
}

struct error *background_start(struct background *background, task_fn *task, void *context)
{
	*background = (struct background){ task, .context = context };
	background->is_running =
		thread_count() > 1 &&
		pthread_create(&background->thread, NULL, run_in_background, background) == 0;
	return background->is_running ? NULL : task(context, 0);
}

struct error *background_wait(struct background *background)
{
	void *outcome = NULL;
	if (background->is_running)
		pthread_join(background->thread, &outcome);
	background->is_running = false;
	return outcome;
}
