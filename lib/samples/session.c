#include "samples/session.h"

#include "table/escape.h"

static void session_deinit(struct session *session)
{
	machine_deinit(&session->machine);
	code_objects_deinit(&session->objects);
	free(session->events);
	arena_deinit(&session->names);
	dict_deinit(&session->namesakes);
	dict_deinit(&session->counter_values);
	perf_capture_release(&session->capture);
}

// Events that share a name get a number after it, so that they are never added together.
static struct error *learn_event(struct session *session, const struct perf_event *recorded,
				 struct session_event *event)
{
	CLEANUP(buffer_deinit) struct buffer name = { 0 };
	CLEANUP(buffer_deinit) struct buffer field = { 0 };
	perf_event_put_name(recorded, &name);
	uint32_t entry;
	TRY(dict_add(&session->namesakes, buffer_span(&name), &entry, NULL));
	uint32_t *count = dict_value(&session->namesakes, entry);
	escape(&field, buffer_span(&name));
	if (++*count > 1)
		buffer_printf(&field, "#%" PRIu32, *count);
	TRY(error_first(buffer_check(&name), buffer_check(&field)));
	TRY(arena_copy(&session->names, buffer_span(&field), &event->name));
	event->is_selected = selection_has_event(session->selection, event->name);
	return NULL;
}

// Not before the first sample: a pipe describes its events and machine along the way.
static struct error *learn_events(struct session *session)
{
	const struct perf_metadata *metadata = &session->capture->metadata;
	session->arch = arch_by_name(metadata->machine);
	session->arch_name = span_of(session->arch ? session->arch->name : NULL);
	TRY(GROW(session->events, session->event_capacity, metadata->event_count));
	for (; session->event_count < metadata->event_count; session->event_count++)
		TRY(learn_event(session, &metadata->events[session->event_count],
				&session->events[session->event_count]));
	return NULL;
}

static struct error *offer(struct session *session, const struct sample *sample)
{
	if (sample->event >= session->event_count)
		TRY(learn_events(session));
	session->seen++;
	if (!session->events[sample->event].is_selected)
		return NULL;
	TRY(selection_check_fields(session->selection, sample->recorded.event));
	if (!selection_has_sample(session->selection, &sample->recorded,
				  session->machine.comms.keys[sample->comm]))
		return NULL;
	session->selected++;
	return session->sink->add(session->sink->context, session, sample);
}

// Counters run on, so a period is the step from the last reading. Inherited ones count per thread.
static struct error *offer_counters(struct session *session, struct sample *sample)
{
	const struct perf_sample *recorded = &sample->recorded;
	for (size_t at = 0; at < recorded->counters.size; at += recorded->counter_size) {
		const char *counter = recorded->counters.data + at;
		const uint64_t value = load_u64(counter, recorded->order);
		const uint64_t key[] = { load_u64(counter + recorded->counter_id_at,
						  recorded->order),
					 recorded->event->inherits ? recorded->tid : 0 };
		sample->event = perf_metadata_event_of_id(&session->capture->metadata, key[0]);
		if (sample->event == DICT_ABSENT)
			return error_create("a counter has the id %" PRIu64 ", which no event has",
					    key[0]);
		uint32_t entry;
		TRY(dict_add(&session->counter_values, SPAN_OF_VALUE(key), &entry, NULL));
		uint64_t *previous = dict_value(&session->counter_values, entry);
		sample->period = value >= *previous ? value - *previous : value;
		*previous = value;
		if (sample->period)
			TRY(offer(session, sample));
	}
	return NULL;
}

static struct error *visit_sample(struct session *session, const struct perf_record *record)
{
	const struct perf_metadata *metadata = &session->capture->metadata;
	struct sample sample;
	struct perf_sample *recorded = &sample.recorded;
	TRY(perf_sample_decode(record, &metadata->events[record->event], metadata->order,
			       session->sink->detail == SAMPLES_WITH_STACKS, recorded));
	if (!session->seen)
		session->objects.first_sample_time = record->time;

	if (!session->latest_process || recorded->pid != session->latest_pid)
		session->latest_process = machine_task(&session->machine, recorded->pid);
	session->latest_pid = recorded->pid;
	struct task *process = session->latest_process;
	const struct task *thread = recorded->tid == recorded->pid ?
					    process :
					    machine_task(&session->machine, recorded->tid);
	if (process && recorded->mode == MODE_USER)
		machine_saw_user_code(&session->machine, process);
	sample.process = process;
	sample.comm = thread ? thread->comm : 0;
	if (recorded->counters.size && (recorded->event->read_fields & READ_ID))
		return offer_counters(session, &sample);
	sample.event = record->event;
	sample.period = recorded->period;
	return offer(session, &sample);
}

static struct error *add_count(struct cursor *cursor, size_t offset, uint64_t *total)
{
	uint64_t count;
	TRY(cursor_seek(cursor, offset));
	TRY(cursor_u64(cursor, &count));
	*total += count;
	return NULL;
}

static struct error *visit_deferred(struct session *session, struct cursor *cursor)
{
	uint64_t cookie, count;
	struct span chain;
	TRY(cursor_u64(cursor, &cookie));
	TRY(cursor_u64(cursor, &count));
	TRY(cursor_array(cursor, count, 8, &chain));
	const struct sample_sink *sink = session->sink;
	return sink->add_deferred ? sink->add_deferred(sink->context, session, cookie, chain) :
				    NULL;
}

static struct error *visit_record(void *context, const struct perf_record *record)
{
	struct session *session = context;
	struct cursor cursor = { record->body, 0, session->capture->metadata.order };
	switch (record->type) {
	case RECORD_SAMPLE:
		return visit_sample(session, record);
	case RECORD_CALLCHAIN_DEFERRED:
		return visit_deferred(session, &cursor);
	case RECORD_LOST:
		return add_count(&cursor, 8, &session->lost_records);
	case RECORD_LOST_SAMPLES:
		return add_count(&cursor, 0, &session->lost_samples);
	case RECORD_AUXTRACE:
		return add_count(&cursor, 0, &session->trace_bytes);
	default:
		session->latest_process = NULL;
		return machine_apply(&session->machine, record);
	}
}

static struct error *pause_sink(void *context)
{
	const struct sample_sink *sink = ((const struct session *)context)->sink;
	return sink->pause ? sink->pause(sink->context) : NULL;
}

static struct error *apply_only(void *context, const struct perf_record *record)
{
	return machine_apply(context, record);
}

struct error *session_look_ahead(struct session *session)
{
	if (session->objects.is_complete || session->capture->sources[0].pipe ||
	    !session->capture->metadata.build_ids.count)
		return NULL;
	CLEANUP(machine_deinit) struct machine rehearsal = { 0 };
	TRY(machine_init(&rehearsal, &session->objects));
	const struct timeline_visitor visitor = { &rehearsal, SAMPLES_SKIPPED,
						  .visit = apply_only };
	// The real pass reports damage.
	error_destroy(perf_timeline_run(session->capture, &visitor));
	session->objects.is_complete = true;
	return NULL;
}

static void report_losses(const struct session *session, bool is_whole, warning_fn *warn)
{
	const char *name = session->capture->sources[0].name;
	if (session->lost_records)
		warn("%s: %" PRIu64
		     " records were lost while recording; use a larger perf record -m, "
		     "or a lower rate",
		     name, session->lost_records);
	if (session->lost_samples)
		warn("%s: %" PRIu64 " samples were lost while recording", name,
		     session->lost_samples);
	if (session->trace_bytes)
		warn("%s: %" PRIu64 " bytes of hardware trace (such as Intel PT) are not decoded; "
		     "perf inject --itrace turns them into samples",
		     name, session->trace_bytes);
	if (!session->seen)
		warn("%s: the capture has no samples", name);
	else if (!session->selected && is_whole)
		warn("%s: none of the %" PRIu64 " samples is selected", name, session->seen);
}

static struct error *check_event_exists(struct session *session)
{
	CLEANUP(buffer_deinit) struct buffer names = { 0 };
	TRY(learn_events(session));
	for (size_t event = 0; event < session->event_count; event++) {
		if (session->events[event].is_selected)
			return NULL;
		buffer_printf(&names, " %.*s", SPAN_SHOWN(session->events[event].name));
	}
	return error_create("%s: no such event; it has:%s", session->capture->sources[0].name,
			    buffer_string(&names));
}

struct error *session_run(const char *path, const struct selection *selection,
			  const struct sample_sink *sink, warning_fn *warn)
{
	CLEANUP(session_deinit)
	struct session session = { .selection = selection,
				   .sink = sink,
				   .namesakes = DICT_OF(uint32_t),
				   .counter_values = DICT_OF(uint64_t) };
	TRY(perf_capture_open(path, &session.capture));
	code_objects_init(&session.objects, session.capture);
	TRY(machine_init(&session.machine, &session.objects));

	const struct timeline_visitor visitor = { &session, sink->detail, visit_record,
						  pause_sink };
	struct error *err = perf_timeline_run(session.capture, &visitor);
	err = error_first(sink->finish(sink->context, &session), err);
	err = error_first(err, TAKE(session.capture->damage));
	if (!err)
		err = check_event_exists(&session);
	if (!err || session.seen)
		report_losses(&session, !err, warn);
	return err;
}
