#include "annotate/job.h"

#include "annotate/walk.h"

// Little enough code that its rows stay in the cache until their turn.
enum { PIECE_SIZE = 8 << 10 };

struct job {
	const struct function_list *functions;
	const struct listing *listing;
	size_t next;
};

struct worker {
	struct walker walker;
	size_t first, limit;
};

static struct error *take(void *context, void *state, bool *taken)
{
	struct job *job = context;
	struct worker *worker = state;
	worker->first = job->next;
	for (size_t size = 0; size < PIECE_SIZE && job->next < job->functions->count; job->next++)
		size += job->functions->items[job->next].code.size;
	worker->limit = job->next;
	*taken = worker->limit > worker->first;
	return NULL;
}

static struct error *work(void *context, void *state, struct ordered_output *output)
{
	const struct job *job = context;
	struct worker *worker = state;
	worker->walker.printer.listing = job->listing;
	worker->walker.printer.out = &output->bytes;
	for (size_t i = worker->first; i < worker->limit; i++)
		TRY(walk_function(&worker->walker, &job->functions->items[i], output));
	return NULL;
}

static void release(void *context, void *state)
{
	(void)context;
	walker_deinit(&((struct worker *)state)->walker);
}

struct error *annotate_functions(const struct function_list *functions,
				 const struct listing *listing)
{
	struct job job = { .functions = functions, .listing = listing };
	return ordered_run(&(struct ordered_job){ .context = &job,
						  .worker_size = sizeof(struct worker),
						  .take = take,
						  .work = work,
						  .release = release });
}
