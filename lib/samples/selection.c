#include "samples/selection.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/number.h"
#include "table/escape.h"

void selection_deinit(struct selection *selection)
{
	dict_deinit(&selection->events);
	dict_deinit(&selection->comms);
	free(selection->pids.ranges);
	free(selection->tids.ranges);
	free(selection->cpus.ranges);
	free(selection->times.ranges);
}

static struct error *add_name(struct dict *names, struct span name)
{
	CLEANUP(buffer_deinit) struct buffer field = { 0 };
	escape(&field, name);
	TRY(buffer_check(&field));
	uint32_t entry;
	return dict_add(names, buffer_span(&field), &entry, NULL);
}

struct error *selection_add_names(struct dict *names, const char *text)
{
	TRY(add_name(names, span_of(text)));
	for (struct span rest = span_of(text); rest.size;)
		TRY(add_name(names, span_cut(&rest, ',')));
	return NULL;
}

static struct error *add_range(struct number_set *set, struct number_range range, const char *text)
{
	if (range.first > range.last)
		return error_create("'%s' ends before it starts", text);
	TRY(GROW(set->ranges, set->capacity, set->count + 1));
	set->ranges[set->count++] = range;
	return NULL;
}

struct error *selection_add_numbers(struct number_set *set, const char *text)
{
	struct span rest = span_of(text);
	do {
		struct span last = span_trim(span_cut(&rest, ','));
		const struct span first = span_find(last, '-') ? span_cut(&last, '-') : last;
		struct number_range range;
		if (!parse_decimal(first, &range.first) || !parse_decimal(last, &range.last))
			return error_create("'%s' is not a list of numbers, such as 1,4-7", text);
		TRY(add_range(set, range, text));
	} while (rest.size);
	return NULL;
}

// An empty text leaves the time as it is.
static bool parse_time(struct span text, uint64_t *time)
{
	if (!text.size)
		return true;
	if (!span_eat_suffix(&text, "s") && !span_find(text, '.'))
		return parse_decimal(text, time);
	uint64_t seconds, fraction = 0;
	if (!parse_decimal(span_cut(&text, '.'), &seconds) || text.size > 9 ||
	    (text.size && !parse_decimal(text, &fraction)))
		return false;
	for (size_t digits = text.size; digits < 9; digits++)
		fraction *= 10;
	return !__builtin_mul_overflow(seconds, NANOSECONDS_PER_SECOND, time) &&
	       !__builtin_add_overflow(*time, fraction, time);
}

struct error *selection_add_times(struct number_set *set, const char *text)
{
	struct span end = span_of(text);
	const struct span start = span_cut(&end, ',');
	struct number_range range = { 0, UINT64_MAX };
	if (!strchr(text, ',') || !parse_time(span_trim(start), &range.first) ||
	    !parse_time(span_trim(end), &range.last))
		return error_create(
			"'%s' is not START,END in nanoseconds, or in seconds such as 3.5,4.0",
			text);
	return add_range(set, range, text);
}

static bool has_name(const struct dict *names, struct span name)
{
	return !names->count || dict_find(names, name) != DICT_ABSENT;
}

bool selection_has_event(const struct selection *selection, struct span name)
{
	const char *colon = span_find_last(name, ':');
	return has_name(&selection->events, name) ||
	       (colon && has_name(&selection->events, span_between(name.data, colon)));
}

static bool has_number(const struct number_set *set, uint64_t number)
{
	for (size_t i = 0; i < set->count; i++)
		if (number >= set->ranges[i].first && number <= set->ranges[i].last)
			return true;
	return !set->count;
}

bool selection_has_sample(const struct selection *selection, const struct perf_sample *sample,
			  struct span comm)
{
	return has_number(&selection->pids, sample->pid) &&
	       has_number(&selection->tids, sample->tid) &&
	       has_number(&selection->cpus, sample->cpu) &&
	       has_number(&selection->times, sample->time) && has_name(&selection->comms, comm);
}

struct error *selection_check_fields(const struct selection *selection,
				     const struct perf_event *event)
{
	if (selection->cpus.count && event->cpu_at == NO_FIELD)
		return error_create("samples do not say their CPU; record with --sample-cpu");
	if (selection->times.count && event->time_at == NO_FIELD)
		return error_create("samples have no time; record with --timestamp");
	return NULL;
}
