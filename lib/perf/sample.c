#include "perf/sample.h"

#include "base/memory.h"

enum { BRANCH_SIZE = 24, REGISTERS_ABI_64 = 2 };

static size_t size_of_words(uint64_t fields)
{
	return 8 * (size_t)__builtin_popcountll(fields);
}

static struct error *read_counters(struct cursor *cursor, struct perf_sample *sample)
{
	const uint64_t fields = sample->event->read_fields;
	const size_t times_size = size_of_words(fields & (READ_TIME_ENABLED | READ_TIME_RUNNING));
	uint64_t count = 1;
	// A group has the times once, before its counters; a lone counter has them after its value.
	sample->counter_id_at = 8;
	if (fields & READ_GROUP) {
		TRY(cursor_u64(cursor, &count));
		TRY(cursor_skip(cursor, times_size));
	} else {
		sample->counter_id_at += times_size;
	}
	sample->counter_size =
		sample->counter_id_at + size_of_words(fields & (READ_ID | READ_LOST));
	return cursor_array(cursor, count, sample->counter_size, &sample->counters);
}

static struct error *skip_branches(struct cursor *cursor, uint64_t fields)
{
	uint64_t count;
	struct span branches;
	TRY(cursor_u64(cursor, &count));
	TRY(cursor_skip(cursor, size_of_words(fields & BRANCH_HW_INDEX)));
	return cursor_array(cursor, count, BRANCH_SIZE + size_of_words(fields & BRANCH_COUNTERS),
			    &branches);
}

static struct error *read_user_stack(struct cursor *cursor, struct span *stack)
{
	uint64_t room, used;
	TRY(cursor_u64(cursor, &room));
	if (!room)
		return NULL;
	TRY(cursor_bytes(cursor, room, stack));
	TRY(cursor_u64(cursor, &used));
	stack->size = (size_t)MIN(used, room);
	return NULL;
}

static struct error *read_stack_fields(struct cursor *cursor, struct perf_sample *sample)
{
	const struct perf_event *event = sample->event;
	if (event->sample_fields & SAMPLE_CALLCHAIN) {
		uint64_t count;
		TRY(cursor_u64(cursor, &count));
		TRY(cursor_array(cursor, count, 8, &sample->chain));
	}
	if (event->sample_fields & SAMPLE_RAW) {
		uint32_t size;
		TRY(cursor_u32(cursor, &size));
		TRY(cursor_skip(cursor, size));
	}
	if (event->sample_fields & SAMPLE_BRANCH_STACK)
		TRY(skip_branches(cursor, event->branch_fields));
	if (event->sample_fields & SAMPLE_REGS_USER) {
		uint64_t abi;
		TRY(cursor_u64(cursor, &abi));
		if (abi > REGISTERS_ABI_64)
			return error_create("unknown sample layout: registers of ABI %" PRIu64,
					    abi);
		sample->has_64_bit_registers = abi == REGISTERS_ABI_64;
		TRY(cursor_bytes(cursor, abi ? size_of_words(event->user_registers) : 0,
				 &sample->user_registers));
	}
	if (event->sample_fields & SAMPLE_STACK_USER)
		TRY(read_user_stack(cursor, &sample->user_stack));
	return NULL;
}

struct error *perf_sample_decode(const struct perf_record *record, const struct perf_event *event,
				 enum byte_order order, bool with_stack, struct perf_sample *sample)
{
	const char *body = record->body.data;
	const uint32_t mode = record->misc & MISC_MODE_MASK;
	const bool has_task = event->task_at != NO_FIELD;
	sample->event = event;
	sample->order = order;
	sample->mode = mode <= MODE_GUEST_USER ? (enum cpu_mode)mode : MODE_UNKNOWN;
	sample->ip = event->ip_at == NO_FIELD ? 0 : load_u64(body + event->ip_at, order);
	sample->time = record->time;
	sample->period = event->period_at == NO_FIELD ? event->period :
							load_u64(body + event->period_at, order);
	sample->pid = has_task ? load_u32(body + event->task_at, order) : NO_TASK;
	sample->tid = has_task ? load_u32(body + event->task_at + 4, order) : NO_TASK;
	sample->cpu = event->cpu_at == NO_FIELD ? 0 : load_u32(body + event->cpu_at, order);
	sample->counters = SPAN("");
	sample->chain = SPAN("");
	sample->user_registers = SPAN("");
	sample->user_stack = SPAN("");

	struct cursor cursor = { record->body, event->fixed_size, order };
	if (event->sample_fields & SAMPLE_READ)
		TRY(read_counters(&cursor, sample));
	return with_stack ? read_stack_fields(&cursor, sample) : NULL;
}

bool perf_sample_register(const struct perf_sample *sample, uint32_t number, uint64_t *value)
{
	const uint64_t mask = sample->event->user_registers;
	if (!sample->user_registers.size || !(mask >> number & 1))
		return false;
	const size_t offset = size_of_words(mask & ((UINT64_C(1) << number) - 1));
	*value = load_u64(sample->user_registers.data + offset, sample->order);
	return true;
}
