#include "tally/events.h"

#include "base/memory.h"

void event_choice_deinit(struct event_choice *choice)
{
	dict_deinit(&choice->seen);
}

struct error *event_choice_test(struct event_choice *choice, struct span event, bool *chosen)
{
	if (!choice->seen.count || !span_equal(choice->seen.keys[choice->latest], event))
		TRY(dict_add(&choice->seen, event, &choice->latest, NULL));
	*chosen = choice->name ? span_is(event, choice->name) : !choice->first || !choice->latest;
	return NULL;
}

struct error *event_choice_check(const struct event_choice *choice, bool needs_one)
{
	enum { LISTED_MAX = 20 };
	const struct dict *seen = &choice->seen;
	CLEANUP(buffer_deinit) struct buffer list = { 0 };
	for (uint32_t i = 0; i < MIN(seen->count, LISTED_MAX); i++)
		buffer_printf(&list, "%s'%.*s'", i ? ", " : "", SPAN_SHOWN(seen->keys[i]));

	if (choice->name && seen->count && dict_find(seen, span_of(choice->name)) == DICT_ABSENT)
		return error_create("no samples of event '%s'; there are %s", choice->name,
				    buffer_string(&list));
	if (needs_one && !choice->name && !choice->first && seen->count > 1)
		return error_create("several events (%s); choose one with --event",
				    buffer_string(&list));
	return NULL;
}
