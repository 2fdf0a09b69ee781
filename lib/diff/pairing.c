#include "diff/pairing.h"

#include "base/memory.h"

// Cuts off the letters of `cycles:uppp` or `cpu/cycles/P`, which perf-list(1) describes, and gives
// a bit for each that matters. A tracepoint's name stays whole.
static uint32_t take_modifiers(struct span *event)
{
	const struct span ignored = SPAN("pPH"), counting = SPAN("ukhIGSDWebR");
	uint32_t bits = 0;
	for (size_t size = event->size; size--;) {
		const char letter = event->data[size];
		const char *place = span_find(counting, letter);
		if (letter == ':' || letter == '/') {
			event->size = size;
			return bits;
		}
		if (place)
			bits |= 1u << (place - counting.data);
		else if (!span_find(ignored, letter))
			break;
	}
	return 0;
}

static bool events_count_alike(struct span a, struct span b)
{
	return take_modifiers(&a) == take_modifiers(&b) && span_equal(a, b);
}

static bool is_only_on(const struct comparison *comparison, uint32_t event, enum side side)
{
	const struct counts *totals = comparison_totals(comparison, event);
	return totals[side].period && !is_on_both_sides(totals);
}

// The only event on that side alone that counts what `event` does, or DICT_ABSENT.
static uint32_t find_alike(const struct comparison *comparison, uint32_t event, enum side side)
{
	const struct span *names = comparison->events.keys;
	uint32_t found = DICT_ABSENT, count = 0;
	for (uint32_t i = 0; i < comparison->events.count; i++) {
		if (is_only_on(comparison, i, side) && events_count_alike(names[i], names[event])) {
			found = i;
			count++;
		}
	}
	return count == 1 ? found : DICT_ABSENT;
}

// Gives the earlier side's samples of one event to another. A function's key starts with its event.
static struct error *move_event(struct comparison *comparison, uint32_t from, uint32_t to)
{
	struct dict *functions = &comparison->functions;
	CLEANUP(buffer_deinit) struct buffer key = { 0 };
	for (uint32_t i = 0; i < functions->count; i++) {
		const struct compared_function moved =
			*(struct compared_function *)dict_value(functions, i);
		if (moved.event != from)
			continue;
		key.size = 0;
		buffer_put(&key, SPAN_OF_VALUE(to));
		buffer_put(&key, span_skip(functions->keys[i], sizeof(to)));
		TRY(buffer_check(&key));
		uint32_t entry;
		bool added;
		TRY(dict_add(functions, buffer_span(&key), &entry, &added));
		struct compared_function *function = dict_value(functions, entry);
		if (added)
			*function = moved;
		function->event = to;
		function->sides[SIDE_BEFORE] = moved.sides[SIDE_BEFORE];
		function->is_busy |= moved.is_busy;
	}
	comparison_totals(comparison, to)[SIDE_BEFORE] =
		comparison_totals(comparison, from)[SIDE_BEFORE];
	comparison_totals(comparison, from)[SIDE_BEFORE] = (struct counts){ 0 };
	if (comparison->first_event[SIDE_BEFORE] == from)
		comparison->first_event[SIDE_BEFORE] = to;
	return NULL;
}

struct error *pair_events(struct comparison *comparison)
{
	for (uint32_t before = 0; before < comparison->events.count; before++) {
		const uint32_t after = is_only_on(comparison, before, SIDE_BEFORE) ?
					       find_alike(comparison, before, SIDE_AFTER) :
					       DICT_ABSENT;
		if (after != DICT_ABSENT && find_alike(comparison, after, SIDE_BEFORE) == before)
			TRY(move_event(comparison, before, after));
	}
	return NULL;
}
