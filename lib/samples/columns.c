#include "samples/columns.h"

#include "table/fields.h"

static void put_moment(const struct perf_sample *sample, struct buffer *out)
{
	if (!sample) {
		buffer_put(out, SPAN("\t\t\t\t"));
		return;
	}
	table_put_decimal_if(out, sample->pid != NO_TASK, sample->pid);
	table_put_decimal_if(out, sample->tid != NO_TASK, sample->tid);
	table_put_decimal_if(out, sample->event->cpu_at != NO_FIELD, sample->cpu);
	table_put_decimal_if(out, sample->event->time_at != NO_FIELD, sample->time);
}

struct error *sample_columns_put(struct session *session, const struct sample_columns *columns,
				 struct buffer *out)
{
	static const struct span mode_names[] = {
		[MODE_UNKNOWN] = SPAN_CONSTANT(""),
		[MODE_KERNEL] = SPAN_CONSTANT("kernel"),
		[MODE_USER] = SPAN_CONSTANT("user"),
		[MODE_HYPERVISOR] = SPAN_CONSTANT("hypervisor"),
		[MODE_GUEST_KERNEL] = SPAN_CONSTANT("guest-kernel"),
		[MODE_GUEST_USER] = SPAN_CONSTANT("guest-user"),
	};
	struct code_object *object = columns->place.object;
	if (object)
		TRY(code_objects_describe(&session->objects, object));

	table_put_field(out, session->events[columns->event].name);
	table_put_field(out, session->machine.comms.keys[columns->comm]);
	put_moment(columns->only_sample, out);
	table_put_decimal(out, columns->samples);
	table_put_decimal(out, columns->period);
	table_put_field(out, mode_names[columns->mode]);
	buffer_put(out, object ? object->leading_fields : SPAN("\t\t"));
	table_put_address(out, columns->ip);
	if (columns->place.has_offset)
		table_put_address(out, columns->place.file_offset);
	else
		table_put_empty(out);
	table_put_field(out, session->arch_name);
	buffer_put(out, object ? object->trailing_fields : SPAN("\t\t\t"));
	return NULL;
}
