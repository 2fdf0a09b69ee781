#include "samples/columns.h"

#include "table/fields.h"

static char *put_moment(char *place, const struct perf_sample *sample)
{
	if (!sample)
		return field_text_at(place, SPAN("\t\t\t"));
	place = field_decimal_at(place, sample->pid != NO_TASK, sample->pid);
	place = field_decimal_at(place, sample->tid != NO_TASK, sample->tid);
	place = field_decimal_at(place, sample->event->cpu_at != NO_FIELD, sample->cpu);
	return field_decimal_at(place, sample->event->time_at != NO_FIELD, sample->time);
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

	const struct span event = session->events[columns->event].name;
	const struct span comm = session->machine.comms.keys[columns->comm];
	const struct span leading = object ? object->leading_fields : SPAN("\t");
	const struct span trailing = object ? object->trailing_fields : SPAN("\t\t");
	// No other field is longer than a number.
	char *place = buffer_reserve(out, event.size + comm.size + leading.size + trailing.size +
						  session->arch_name.size +
						  (size_t)SAMPLE_COLUMN_COUNT * NUMBER_FIELD_MAX);
	if (!place)
		return error_no_memory();
	place = field_text_at(place, event);
	place = field_text_at(place, comm);
	place = put_moment(place, columns->only_sample);
	place = field_decimal_at(place, true, columns->samples);
	place = field_decimal_at(place, true, columns->period);
	place = field_text_at(place, mode_names[columns->mode]);
	place = field_text_at(place, leading);
	place = field_address_at(place, true, columns->ip);
	place = field_address_at(place, columns->place.has_offset, columns->place.file_offset);
	place = field_text_at(place, session->arch_name);
	buffer_end_at(out, field_text_at(place, trailing));
	return NULL;
}
