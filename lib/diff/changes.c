#include "diff/changes.h"

#include <math.h>

#include "base/memory.h"
#include "table/fields.h"

// A fraction in hundredths of a percent, held to what an integer can say.
static int64_t to_hundredths(double fraction)
{
	return llround(fmin(fraction * 10000, 1e18));
}

static int compare_changes(const void *a, const void *b)
{
	const struct change *left = a, *right = b;
	if (left->function->event != right->function->event)
		return COMPARE(left->function->event, right->function->event);
	if (left->hundredths != right->hundredths)
		return COMPARE(right->hundredths, left->hundredths);
	const int order = span_compare(left->function->name, right->function->name);
	return order ? order : COMPARE(left->function, right->function);
}

struct error *changes_init(struct changes *changes, const struct comparison *comparison,
			   bool absolute)
{
	*changes = (struct changes){ .comparison = comparison };
	TRY(ALLOCATE(changes->items, comparison->functions.count));
	for (uint32_t i = 0; i < comparison->functions.count; i++) {
		const struct compared_function *function = dict_value(&comparison->functions, i);
		const struct counts *totals = comparison_totals(comparison, function->event);
		if (!is_on_both_sides(totals))
			continue;
		const double before = (double)function->sides[SIDE_BEFORE].period /
				      (double)totals[SIDE_BEFORE].period;
		const double after = (double)function->sides[SIDE_AFTER].period /
				     (double)totals[absolute ? SIDE_BEFORE : SIDE_AFTER].period;
		changes->items[changes->count++] =
			(struct change){ function, to_hundredths(after - before) };
	}
	qsort(changes->items, changes->count, sizeof(*changes->items), compare_changes);
	return NULL;
}

void changes_deinit(struct changes *changes)
{
	free(changes->items);
}

static const char *verdict(const struct change *change)
{
	if (!is_on_both_sides(change->function->sides))
		return change->function->sides[SIDE_AFTER].period ? "new" : "gone";
	if (!change->hundredths)
		return "same";
	return change->hundredths > 0 ? "hotter" : "colder";
}

static void put_period_change(struct buffer *out, uint64_t before, uint64_t after)
{
	if (after < before)
		buffer_put_byte(out, '-');
	table_put_decimal(out, MAX(before, after) - MIN(before, after));
	if (before)
		table_put_hundredths(out, to_hundredths((double)after / (double)before - 1));
	else
		table_put_empty(out);
}

static void put_change(const struct comparison *comparison, const struct change *change,
		       struct buffer *out)
{
	const struct compared_function *function = change->function;
	const struct counts *sides = function->sides,
			    *totals = comparison_totals(comparison, function->event);
	table_put_field(out, comparison->events.keys[function->event]);
	table_put_hundredths(out, change->hundredths);
	table_put_field(out, span_of(verdict(change)));
	for (enum side side = SIDE_BEFORE; side < SIDE_COUNT; side++)
		table_put_percent(out, sides[side].period, totals[side].period);
	for (enum side side = SIDE_BEFORE; side < SIDE_COUNT; side++)
		table_put_decimal(out, sides[side].samples);
	for (enum side side = SIDE_BEFORE; side < SIDE_COUNT; side++)
		table_put_decimal(out, sides[side].period);
	put_period_change(out, sides[SIDE_BEFORE].period, sides[SIDE_AFTER].period);
	table_put_field(out, comparison->objects.keys[function->object]);
	table_put_text(out, function->name);
	table_put_decimal(out, !function->is_busy);
	table_end_row(out);
}

void changes_put_table(const struct changes *changes, struct buffer *out)
{
	buffer_put_string(out, "event\tchange\tverdict\tpercent_before\tpercent_after\t"
			       "samples_before\tsamples_after\tperiod_before\tperiod_after\t"
			       "period_change\tperiod_change_percent\tobject\tname\tidle\n");
	for (size_t i = 0; i < changes->count; i++)
		put_change(changes->comparison, &changes->items[i], out);
}

bool changes_exceed(const struct changes *changes, double points, warning_fn *warn)
{
	bool exceeded = false;
	for (size_t i = 0; i < changes->count; i++) {
		const struct compared_function *function = changes->items[i].function;
		const double growth = (double)changes->items[i].hundredths / 100;
		if (!function->is_busy || growth <= points)
			continue;
		warn("%.*s grew by %.2f points; the threshold is %g", SPAN_SHOWN(function->name),
		     growth, points);
		exceeded = true;
	}
	return exceeded;
}
