#include "diff/comparison.h"

#include "base/file.h"
#include "diff/pairing.h"
#include "stacks/stable_name.h"
#include "table/reader.h"

struct side_reader {
	struct comparison *comparison;
	enum side side;
	struct count_columns counts;
	struct label_columns labels;
	size_t event, idle;
	struct buffer key, bracketed;
	bool has_samples;
};

static void side_reader_deinit(struct side_reader *reader)
{
	buffer_deinit(&reader->key);
	buffer_deinit(&reader->bracketed);
}

static struct error *find_function(struct side_reader *reader, const struct table_row *row,
				   uint32_t event, struct compared_function **function)
{
	struct dict *functions = &reader->comparison->functions;
	const struct span name = stable_name(label_read(&reader->labels, row, &reader->bracketed));
	reader->key.size = 0;
	buffer_put(&reader->key, SPAN_OF_VALUE(event));
	if (reader->comparison->by_object)
		buffer_put(&reader->key,
			   span_base_name(stable_object(table_field(row, reader->labels.object))));
	buffer_put_byte(&reader->key, '\t');
	const size_t name_offset = reader->key.size;
	buffer_put(&reader->key, name);
	TRY(buffer_check(&reader->bracketed));
	TRY(buffer_check(&reader->key));

	uint32_t entry;
	TRY(dict_add(functions, buffer_span(&reader->key), &entry, NULL));
	*function = dict_value(functions, entry);
	(*function)->event = event;
	(*function)->name = span_skip(functions->keys[entry], name_offset);
	return NULL;
}

static struct error *add_row(void *context, const struct table_row *row)
{
	struct side_reader *reader = context;
	struct comparison *comparison = reader->comparison;
	struct counts counts;
	TRY(counts_read(&reader->counts, row, &counts));
	if (!counts.period)
		return NULL;

	uint32_t event;
	TRY(dict_add(&comparison->events, table_field(row, reader->event), &event, NULL));
	TRY(counts_add(&comparison_totals(comparison, event)[reader->side], counts));
	if (!reader->has_samples)
		comparison->first_event[reader->side] = event;
	reader->has_samples = true;

	struct compared_function *function;
	TRY(find_function(reader, row, event, &function));
	if (!function->sides[reader->side].period || counts.period > function->object_period) {
		function->object_period = counts.period;
		TRY(dict_add(&comparison->objects, table_field(row, reader->labels.object),
			     &function->object, NULL));
	}
	uint64_t is_idle;
	TRY(table_decimal(row, reader->idle, &is_idle));
	function->is_busy |= !is_idle;
	return counts_add(&function->sides[reader->side], counts);
}

static struct error *read_side(struct comparison *comparison, enum side side, const char *path,
			       warning_fn *warn)
{
	const char *const paths[] = { path, NULL };
	AUTO(table_reader) *table = NULL;
	TRY(table_reader_open(paths, &(const struct table_options){ 0 }, &table));
	struct table_header *header = table_reader_header(table);
	CLEANUP(side_reader_deinit)
	struct side_reader reader = { .comparison = comparison, .side = side, .counts.warn = warn };
	if (header->count) {
		TRY(count_columns_bind(&reader.counts, header));
		TRY(label_columns_bind(&reader.labels, header));
		TRY(table_optional(header, "event", &reader.event));
		TRY(table_optional(header, "idle", &reader.idle));
		TRY(table_reader_each(table, add_row, &reader));
	}
	return reader.has_samples ?
		       NULL :
		       error_create("%s: no samples to compare", file_display_name(path));
}

static struct error *check_events(const struct comparison *comparison, warning_fn *warn)
{
	bool has_shared = false;
	for (uint32_t i = 0; i < comparison->events.count; i++) {
		const struct counts *totals = comparison_totals(comparison, i);
		if (is_on_both_sides(totals))
			has_shared = true;
		else if (totals[SIDE_BEFORE].period || totals[SIDE_AFTER].period)
			warn("event '%.*s' is only in the %s profile, and is left out",
			     SPAN_SHOWN(comparison->events.keys[i]),
			     totals[SIDE_BEFORE].period ? "first" : "second");
	}
	return has_shared ?
		       NULL :
		       error_create("the profiles share no event; record both with the same -e");
}

struct error *comparison_init(struct comparison *comparison, const char *const paths[SIDE_COUNT],
			      bool by_object, warning_fn *warn)
{
	*comparison = (struct comparison){
		.by_object = by_object,
		.events = DICT_OF(struct counts[SIDE_COUNT]),
		.functions = DICT_OF(struct compared_function),
	};
	TRY(read_side(comparison, SIDE_BEFORE, paths[SIDE_BEFORE], warn));
	TRY(read_side(comparison, SIDE_AFTER, paths[SIDE_AFTER], warn));
	TRY(pair_events(comparison));
	return check_events(comparison, warn);
}

void comparison_deinit(struct comparison *comparison)
{
	dict_deinit(&comparison->events);
	dict_deinit(&comparison->functions);
	dict_deinit(&comparison->objects);
}
