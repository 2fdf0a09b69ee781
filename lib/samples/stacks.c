#include "base/output.h"
#include "samples/builder.h"
#include "samples/job.h"
#include "samples/unwinder.h"
#include "table/fields.h"

// Samples that may wait for their user part; a thread's comes when it leaves the kernel.
enum { WAITING_LIMIT = 1 << 16 };

// A thread's next stack mostly starts like its last, and that part needs no look-ups.
struct recent_stack {
	uint64_t version;
	uint32_t pid, event, comm;
	struct frames frames;
};

struct waiting_sample {
	uint64_t cookie;
	struct sample sample;
	struct frames frames;
};

struct stacks {
	struct tree_builder builder;
	warning_fn *warn;
	struct buffer out;
	struct unwinder unwinder;
	struct frames frames;
	struct recent_stack recent[TREE_TRAILS];
	struct waiting_sample *waiting;
	size_t waiting_count, waiting_capacity;
	uint64_t cut_count;
};

static void forget_capture(struct stacks *stacks)
{
	tree_builder_deinit(&stacks->builder);
	unwinder_deinit(&stacks->unwinder);
	for (size_t i = 0; i < TREE_TRAILS; i++)
		stacks->recent[i].frames.count = 0;
	while (stacks->waiting_count)
		frames_deinit(&stacks->waiting[--stacks->waiting_count].frames);
	stacks->cut_count = 0;
}

static void stacks_deinit(struct stacks *stacks)
{
	forget_capture(stacks);
	buffer_deinit(&stacks->out);
	frames_deinit(&stacks->frames);
	for (size_t i = 0; i < TREE_TRAILS; i++)
		frames_deinit(&stacks->recent[i].frames);
	free(stacks->waiting);
}

// Never the leaf, which has to be counted.
static size_t shared_depth(const struct recent_stack *recent, const struct session *session,
			   const struct sample *sample, const struct frames *frames)
{
	if (recent->version != session->machine.version || recent->pid != sample->recorded.pid ||
	    recent->event != sample->event || recent->comm != sample->comm ||
	    recent->frames.is_cut != frames->is_cut)
		return 0;
	const size_t limit = MIN(frames->count - 1, recent->frames.count);
	size_t depth = 0;
	for (; depth < limit; depth++) {
		const struct frame *a = &frames->items[frames->count - 1 - depth];
		const struct frame *b = &recent->frames.items[recent->frames.count - 1 - depth];
		if (a->ip != b->ip || a->mode != b->mode || a->is_caller != b->is_caller)
			break;
	}
	return depth;
}

// Leaves `frames` with the memory of an older stack.
static struct error *count_stack(struct stacks *stacks, const struct session *session,
				 const struct sample *sample, struct frames *frames)
{
	struct tree_position position = { sample->recorded.tid % TREE_TRAILS,
					  .is_cut = frames->is_cut };
	struct recent_stack *recent = &stacks->recent[position.trail];
	for (position.depth = (uint32_t)shared_depth(recent, session, sample, frames);
	     !position.is_leaf; position.depth++) {
		const struct frame *frame = &frames->items[frames->count - 1 - position.depth];
		const struct place place =
			machine_place(&session->machine, sample->process, frame->mode, frame->ip);
		position.is_leaf = frame == frames->items;
		TRY(tree_builder_add(&stacks->builder, sample, frame, &place, &position));
	}
	stacks->cut_count += frames->is_cut;

	const struct frames older = recent->frames;
	*recent = (struct recent_stack){ session->machine.version, sample->recorded.pid,
					 sample->event, sample->comm, *frames };
	*frames = older;
	return NULL;
}

// With no chain, the samples have waited in vain.
static struct error *end_wait(struct stacks *stacks, struct session *session, size_t index,
			      const struct span *chain)
{
	struct waiting_sample waiting = stacks->waiting[index];
	CLEANUP(frames_deinit) struct frames frames = waiting.frames;
	stacks->waiting[index] = stacks->waiting[--stacks->waiting_count];
	waiting.sample.process = machine_task(&session->machine, waiting.sample.recorded.pid);
	frames.is_cut = !chain;
	if (chain)
		TRY(frames_read_deferred(&frames, *chain, waiting.sample.recorded.order));
	return count_stack(stacks, session, &waiting.sample, &frames);
}

static struct error *add_deferred(void *context, struct session *session, uint64_t cookie,
				  struct span chain)
{
	struct stacks *stacks = context;
	for (size_t i = stacks->waiting_count; i-- > 0;)
		if (stacks->waiting[i].cookie == cookie)
			TRY(end_wait(stacks, session, i, &chain));
	return NULL;
}

static struct error *give_up_waiting(struct stacks *stacks, struct session *session)
{
	while (stacks->waiting_count)
		TRY(end_wait(stacks, session, stacks->waiting_count - 1, NULL));
	return NULL;
}

static struct error *add_sample(void *context, struct session *session, const struct sample *sample)
{
	struct stacks *stacks = context;
	if (stacks->waiting_count == WAITING_LIMIT)
		TRY(give_up_waiting(stacks, session));
	uint64_t cookie;
	TRY(frames_read(&stacks->frames, &sample->recorded, &cookie));
	if (!cookie) {
		TRY(unwinder_complete(&stacks->unwinder, session, sample, &stacks->frames));
		return count_stack(stacks, session, sample, &stacks->frames);
	}
	TRY(GROW(stacks->waiting, stacks->waiting_capacity, stacks->waiting_count + 1));
	stacks->waiting[stacks->waiting_count++] =
		(struct waiting_sample){ cookie, *sample, stacks->frames };
	stacks->frames = (struct frames){ 0 };
	return NULL;
}

static struct error *write_tree(struct stacks *stacks, struct session *session)
{
	struct buffer *out = &stacks->out;
	for (size_t i = 0; i < stacks->builder.tree.count; i++) {
		const struct node *node = &stacks->builder.tree.nodes[i];
		const struct sample_columns columns = node_columns(node, session);
		TRY(sample_columns_put(session, &columns, out));
		table_put_decimal(out, i + 1);
		table_put_decimal_if(out, node_parent(node) != NO_PARENT, node_parent(node));
		table_put_decimal(out, node_has(node, NODE_CALLER));
		table_put_decimal(out, node_has(node, NODE_CUT));
		table_end_row(out);
		TRY(output_spill(out));
	}
	return output_flush(out);
}

static struct error *finish_capture(void *context, struct session *session)
{
	struct stacks *stacks = context;
	struct error *err = give_up_waiting(stacks, session);
	err = error_first(err, tree_builder_settle(&stacks->builder));
	err = error_first(err, write_tree(stacks, session));
	if (stacks->cut_count)
		stacks->warn(
			"%s: %" PRIu64 " of %" PRIu64
			" stacks (%.2f%%) are cut: the copy of the stack "
			"ran out (record with --call-graph dwarf,65528), or code has no object or "
			"no call frame information",
			session->capture->sources[0].name, stacks->cut_count, session->selected,
			100.0 * (double)stacks->cut_count / (double)session->selected);
	forget_capture(stacks);
	return err;
}

struct error *samples_write_stacks(const struct samples_job *job)
{
	CLEANUP(stacks_deinit)
	struct stacks stacks = { .warn = job->warn, .unwinder.directory = job->archive };
	buffer_put_string(&stacks.out, SAMPLE_COLUMNS "\tframe\tparent\tcaller\tcut\n");
	const struct sample_sink sink = {
		.context = &stacks,
		.detail = SAMPLES_WITH_STACKS,
		.add = add_sample,
		.add_deferred = add_deferred,
		.finish = finish_capture,
	};
	return samples_run(job, &sink);
}
