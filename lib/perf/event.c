#include "perf/event.h"

#include "base/memory.h"

// Offsets in perf_event_attr, which only ever grows.
enum {
	TYPE_AT = 0,
	CONFIG_AT = 8,
	PERIOD_AT = 16,
	SAMPLE_TYPE_AT = 24,
	READ_FORMAT_AT = 32,
	FLAGS_AT = 40,
	FIRST_VERSION_SIZE = 64,
	BRANCH_TYPE_AT = 72,
	USER_REGISTERS_AT = 80,
};
enum { INHERIT_BIT = 1, EXCLUDE_USER_BIT = 4, EXCLUDE_KERNEL_BIT = 5, SAMPLE_ID_ALL_BIT = 18 };
enum { TYPE_HARDWARE, TYPE_SOFTWARE, TYPE_RAW = 4 };

static uint64_t word_or_zero(struct span attributes, size_t offset, enum byte_order order)
{
	return offset + 8 <= attributes.size ? load_u64(attributes.data + offset, order) : 0;
}

// The flags are C bit-fields, which big-endian compilers fill from the top.
static bool has_flag(struct span attributes, uint32_t bit, enum byte_order order)
{
	return word_or_zero(attributes, FLAGS_AT, order) >> (order == ORDER_BIG ? 63 - bit : bit) &
	       1;
}

static uint32_t place_field(const struct perf_event *event, uint64_t field, uint32_t *size)
{
	if (!(event->sample_fields & field))
		return NO_FIELD;
	*size += 8;
	return *size - 8;
}

static void lay_out_sample(struct perf_event *event)
{
	uint32_t *size = &event->fixed_size;
	const uint32_t identifier_at = place_field(event, SAMPLE_IDENTIFIER, size);
	event->ip_at = place_field(event, SAMPLE_IP, size);
	event->task_at = place_field(event, SAMPLE_TID, size);
	event->time_at = place_field(event, SAMPLE_TIME, size);
	place_field(event, SAMPLE_ADDR, size);
	const uint32_t id_at = place_field(event, SAMPLE_ID, size);
	place_field(event, SAMPLE_STREAM_ID, size);
	event->cpu_at = place_field(event, SAMPLE_CPU, size);
	event->period_at = place_field(event, SAMPLE_PERIOD, size);
	event->id_at = MIN(identifier_at, id_at);
}

static void lay_out_trailer(struct perf_event *event)
{
	uint32_t size = 8;
	const uint32_t identifier_from_end = place_field(event, SAMPLE_IDENTIFIER, &size);
	place_field(event, SAMPLE_CPU, &size);
	place_field(event, SAMPLE_STREAM_ID, &size);
	const uint32_t id_from_end = place_field(event, SAMPLE_ID, &size);
	event->time_from_end = place_field(event, SAMPLE_TIME, &size);
	event->id_from_end = MIN(identifier_from_end, id_from_end);
	if (!event->marks_all_records)
		event->time_from_end = event->id_from_end = NO_FIELD;
}

static struct error *check_known(const char *what, uint64_t fields, uint64_t known)
{
	if (!(fields & ~known))
		return NULL;
	return error_create("unknown sample layout: %s has the bits %#" PRIx64
			    "; the capture is damaged, or needs a newer sympipe",
			    what, fields & ~known);
}

struct error *perf_event_init(struct perf_event *event, struct span attributes,
			      enum byte_order order)
{
	if (attributes.size < FIRST_VERSION_SIZE)
		return error_create("an event's attributes have only %zu bytes", attributes.size);
	*event = (struct perf_event){
		.type = load_u32(attributes.data + TYPE_AT, order),
		.config = word_or_zero(attributes, CONFIG_AT, order),
		.period = word_or_zero(attributes, PERIOD_AT, order),
		.sample_fields = word_or_zero(attributes, SAMPLE_TYPE_AT, order),
		.read_fields = word_or_zero(attributes, READ_FORMAT_AT, order),
		.branch_fields = word_or_zero(attributes, BRANCH_TYPE_AT, order),
		.user_registers = word_or_zero(attributes, USER_REGISTERS_AT, order),
		.inherits = has_flag(attributes, INHERIT_BIT, order),
		.excludes_user = has_flag(attributes, EXCLUDE_USER_BIT, order),
		.excludes_kernel = has_flag(attributes, EXCLUDE_KERNEL_BIT, order),
		.marks_all_records = has_flag(attributes, SAMPLE_ID_ALL_BIT, order),
	};
	lay_out_sample(event);
	lay_out_trailer(event);

	TRY(check_known("sample_type", event->sample_fields, SAMPLE_KNOWN));
	if (event->sample_fields & SAMPLE_READ)
		TRY(check_known("read_format", event->read_fields, READ_KNOWN));
	if (event->sample_fields & SAMPLE_BRANCH_STACK)
		TRY(check_known("branch_sample_type", event->branch_fields, BRANCH_KNOWN));
	return NULL;
}

static void put_generic_name(const struct perf_event *event, struct buffer *out)
{
	static const char *const hardware[] = {
		"cycles",
		"instructions",
		"cache-references",
		"cache-misses",
		"branches",
		"branch-misses",
		"bus-cycles",
		"stalled-cycles-frontend",
		"stalled-cycles-backend",
		"ref-cycles",
	};
	static const char *const software[] = {
		"cpu-clock",        "task-clock",   "page-faults",  "context-switches",
		"cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
		"emulation-faults", "dummy",
	};
	if (event->type == TYPE_HARDWARE && event->config < COUNT_OF(hardware))
		buffer_put_string(out, hardware[event->config]);
	else if (event->type == TYPE_SOFTWARE && event->config < COUNT_OF(software))
		buffer_put_string(out, software[event->config]);
	else if (event->type == TYPE_RAW)
		buffer_printf(out, "r%" PRIx64, event->config);
	else
		buffer_printf(out, "type%" PRIu32 "/%#" PRIx64 "/", event->type, event->config);
	if (event->excludes_user != event->excludes_kernel)
		buffer_put_string(out, event->excludes_kernel ? ":u" : ":k");
}

void perf_event_put_name(const struct perf_event *event, struct buffer *out)
{
	if (event->name.size)
		buffer_put(out, event->name);
	else
		put_generic_name(event, out);
}
