#include "perf/timeline.h"

#include "perf/queue.h"

enum {
	// Records read from one source before another is considered.
	STRIDE = 1024,
	// A queue this large, without a round mark, is worth an extra pass over the file.
	SURVEY_THRESHOLD = 4 << 20,
};

struct track {
	const struct record_source *source;
	struct record_reader *reader; // NULL once it has ended
	// No record still to come from this source is earlier.
	uint64_t horizon;

	// perf marks each round over all buffers; what follows a mark is no earlier than anything
	// before the previous mark.
	bool has_rounds;
	uint64_t latest, latest_at_mark;

	// Otherwise a survey finds the horizon at the start of each stride.
	uint64_t *survey;
	size_t survey_count, survey_capacity;
	uint64_t records_read;
};

struct timeline {
	struct perf_capture *capture;
	const struct timeline_visitor *visitor;
	struct track *tracks;
	struct record_queue queue;
	struct error *damage;
};

static void timeline_deinit(struct timeline *timeline)
{
	for (size_t i = 0; timeline->tracks && i < timeline->capture->source_count; i++) {
		record_reader_release(&timeline->tracks[i].reader);
		free(timeline->tracks[i].survey);
	}
	free(timeline->tracks);
	record_queue_deinit(&timeline->queue);
	error_destroy(timeline->damage);
}

static struct error *identify_sample(const struct perf_metadata *metadata,
				     struct perf_record *record)
{
	const struct span body = record->body;
	if (metadata->event_count > 1) {
		const uint32_t id_at = metadata->events[0].id_at;
		if (id_at == NO_FIELD || id_at + 8 > body.size)
			return error_create("a sample does not say which event it belongs to");
		const uint64_t id = load_u64(body.data + id_at, metadata->order);
		record->event = perf_metadata_event_of_id(metadata, id);
		if (record->event == DICT_ABSENT)
			return error_create("a sample has the id %" PRIu64 ", which no event has",
					    id);
	}
	const struct perf_event *event = &metadata->events[record->event];
	if (body.size < event->fixed_size)
		return error_create("a sample has %zu bytes, fewer than its fields need",
				    body.size);
	if (event->time_at != NO_FIELD)
		record->time = load_u64(body.data + event->time_at, metadata->order);
	return NULL;
}

// What perf makes up for tasks that were already running has id and time 0.
static void identify_other(const struct perf_metadata *metadata, struct perf_record *record)
{
	const struct span body = record->body;
	const uint32_t id_from_end = metadata->events[0].id_from_end;
	if (id_from_end <= body.size) {
		const uint64_t id = load_u64(span_end(body) - id_from_end, metadata->order);
		const uint32_t event = perf_metadata_event_of_id(metadata, id);
		record->event = event == DICT_ABSENT ? 0 : event;
	}
	const uint32_t time_from_end = metadata->events[record->event].time_from_end;
	if (time_from_end <= body.size)
		record->time = load_u64(span_end(body) - time_from_end, metadata->order);
	if (record->time == UINT64_MAX)
		record->time = 0;
}

static inline struct error *next_record(struct record_reader *reader,
					const struct perf_metadata *metadata, bool skips_samples,
					struct perf_record *record)
{
	do
		TRY(record_reader_next(reader, record));
	while (skips_samples && record->type == RECORD_SAMPLE);
	record->time = record->event = 0;
	if (record->type == RECORD_END_OF_STREAM || record->type >= RECORD_HEADER_ATTR)
		return NULL;
	struct error *err = NULL;
	if (!metadata->event_count)
		err = error_create("a record comes before any event is described");
	else if (record->type == RECORD_SAMPLE)
		err = identify_sample(metadata, record);
	else
		identify_other(metadata, record);
	return err ? error_wrap(err, "offset %" PRIu64, record->offset) : NULL;
}

// Without a time, these say what was so before the first sample. Other such records can wait.
static bool describes_task(uint32_t type)
{
	return type == RECORD_MMAP || type == RECORD_MMAP2 || type == RECORD_COMM ||
	       type == RECORD_FORK;
}

// Damage ends the survey; the real pass will meet it again.
static bool survey_stride(struct record_reader *reader, const struct perf_metadata *metadata,
			  bool skips_samples, uint64_t *earliest)
{
	*earliest = UINT64_MAX;
	for (size_t i = 0; i < STRIDE; i++) {
		struct perf_record record;
		struct error *damage = next_record(reader, metadata, skips_samples, &record);
		const bool has_ended = damage || record.type == RECORD_END_OF_STREAM;
		error_destroy(damage);
		if (has_ended)
			return false;
		if (record.time || describes_task(record.type))
			*earliest = MIN(*earliest, record.time);
	}
	return true;
}

static struct error *survey(struct track *track, const struct perf_metadata *metadata,
			    bool skips_samples)
{
	AUTO(record_reader) *reader = NULL;
	TRY(record_reader_create(track->source, metadata->order, &reader));
	for (bool has_more = true; has_more;) {
		TRY(GROW(track->survey, track->survey_capacity, track->survey_count + 1));
		has_more = survey_stride(reader, metadata, skips_samples,
					 &track->survey[track->survey_count++]);
	}
	for (size_t i = track->survey_count - 1; i > 0; i--)
		track->survey[i - 1] = MIN(track->survey[i - 1], track->survey[i]);
	return NULL;
}

static struct error *deliver(void *context, const struct perf_record *record, uint32_t source)
{
	const struct timeline *timeline = context;
	struct error *err = timeline->visitor->visit(timeline->visitor->context, record);
	return err ? error_wrap(err, "%s: the record at offset %" PRIu64,
				timeline->capture->sources[source].name, record->offset) :
		     NULL;
}

static struct error *accept_kernel_record(struct timeline *timeline, struct track *track,
					  struct perf_record *record)
{
	const struct perf_event *events = timeline->capture->metadata.events;
	const struct perf_event *event = &events[record->event];
	const enum sample_detail detail = timeline->visitor->detail;
	track->latest = MAX(track->latest, record->time);
	if (record->type == RECORD_SAMPLE && detail == SAMPLES_FLAT &&
	    !(event->sample_fields & SAMPLE_READ))
		record->body.size = event->fixed_size;

	// Unless all kinds of record have a time, the order in the file is the best there is.
	const uint32_t source = (uint32_t)(track - timeline->tracks);
	if (event->time_from_end == NO_FIELD)
		return deliver(timeline, record, source);
	return record_queue_add(&timeline->queue, record, source);
}

static void end_track(struct timeline *timeline, struct track *track, struct error *damage)
{
	timeline->damage =
		error_first(timeline->damage, error_wrap(damage, "%s", track->source->name));
	record_reader_destroy(TAKE(track->reader));
	track->horizon = UINT64_MAX;
}

// Reads up to the next point at which the track's horizon may have moved.
static struct error *advance(struct timeline *timeline, struct track *track)
{
	struct perf_metadata *metadata = &timeline->capture->metadata;
	const bool skips_samples = timeline->visitor->detail == SAMPLES_SKIPPED;
	do {
		struct perf_record record;
		struct error *damage = next_record(track->reader, metadata, skips_samples, &record);
		if (!damage && record.type >= RECORD_HEADER_ATTR && track->source->pipe)
			damage = error_wrap(perf_metadata_add_record(metadata, &record),
					    "the record at offset %" PRIu64, record.offset);
		if (damage || record.type == RECORD_END_OF_STREAM) {
			end_track(timeline, track, damage);
			return NULL;
		}
		track->records_read++;
		if (record.type < RECORD_HEADER_ATTR) {
			TRY(accept_kernel_record(timeline, track, &record));
		} else if (record.type == RECORD_AUXTRACE) {
			TRY(deliver(timeline, &record, (uint32_t)(track - timeline->tracks)));
		} else if (record.type == RECORD_FINISHED_ROUND && !track->survey) {
			track->has_rounds = true;
			track->horizon = track->latest_at_mark;
			track->latest_at_mark = track->latest;
			return NULL;
		}
	} while (track->records_read % STRIDE);

	if (!track->has_rounds && !track->survey && !track->source->pipe &&
	    timeline->queue.records.size > SURVEY_THRESHOLD)
		TRY(survey(track, metadata, skips_samples));
	if (track->survey && track->records_read / STRIDE < track->survey_count)
		track->horizon = track->survey[track->records_read / STRIDE];
	return NULL;
}

// NULL once all have ended.
static struct track *furthest_behind(const struct timeline *timeline)
{
	struct track *behind = NULL;
	for (size_t i = 0; i < timeline->capture->source_count; i++) {
		struct track *track = &timeline->tracks[i];
		if (track->reader && (!behind || track->horizon < behind->horizon))
			behind = track;
	}
	return behind;
}

struct error *perf_timeline_run(struct perf_capture *capture,
				const struct timeline_visitor *visitor)
{
	CLEANUP(timeline_deinit)
	struct timeline timeline = { .capture = capture, .visitor = visitor };
	TRY(ALLOCATE(timeline.tracks, capture->source_count));
	for (size_t i = 0; i < capture->source_count; i++) {
		timeline.tracks[i].source = &capture->sources[i];
		TRY(record_reader_create(&capture->sources[i], capture->metadata.order,
					 &timeline.tracks[i].reader));
	}

	uint64_t released = 0;
	for (struct track *track; (track = furthest_behind(&timeline));) {
		if (track->horizon > released && record_queue_is_worth_releasing(&timeline.queue)) {
			released = track->horizon;
			TRY(record_queue_release(&timeline.queue, released, deliver, &timeline));
			if (visitor->pause && track->source->pipe)
				TRY(visitor->pause(visitor->context));
		}
		TRY(advance(&timeline, track));
	}
	TRY(record_queue_release(&timeline.queue, UINT64_MAX, deliver, &timeline));
	if (!timeline.damage && !capture->metadata.event_count)
		return error_create("%s: the capture ends before any event is described",
				    capture->sources[0].name);
	return TAKE(timeline.damage);
}
