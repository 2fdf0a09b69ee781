#include "tally/groups.h"

#include "base/output.h"
#include "stacks/stable_name.h"
#include "table/fields.h"
#include "tally/counts.h"

struct key_column {
	size_t position;
	bool is_address;
	bool merges_jit_objects;
};

struct group {
	struct counts counts;
	uint32_t scope;
};

// A scope is a capture and event: what `percent` is a share of. A group's key is its scope's
// fields, then its own, each followed by a tab.
struct tally {
	const struct group_options *options;
	struct count_columns counts;
	size_t event;
	struct key_column *columns;
	size_t column_count, scope_column_count;
	struct dict groups, scopes;
	struct buffer key, out;
};

static void tally_deinit(struct tally *tally)
{
	free(tally->columns);
	dict_deinit(&tally->groups);
	dict_deinit(&tally->scopes);
	buffer_deinit(&tally->key);
	buffer_deinit(&tally->out);
}

static bool is_listed(struct span name, struct span list)
{
	while (list.size)
		if (span_equal_caseless(span_trim(span_cut(&list, ',')), name))
			return true;
	return false;
}

struct error *group_check_columns(struct span columns)
{
	do {
		const struct span name = span_trim(span_cut(&columns, ','));
		if (!name.size)
			return error_create("a column's name is empty");
		if (is_listed(name, columns))
			return error_create("'%.*s' is named twice", SPAN_SHOWN(name));
		if (is_listed(name, SPAN("samples,period,percent")))
			return error_create("'%.*s' is summed, not grouped by", SPAN_SHOWN(name));
	} while (columns.size);
	return NULL;
}

// Adds the column to the key and to the output's header, unless it is there already.
static void add_column(struct tally *tally, struct span name, size_t position)
{
	for (size_t i = 0; i < tally->column_count; i++)
		if (tally->columns[i].position == position)
			return;
	if (position == NO_COLUMN)
		return;
	tally->columns[tally->column_count++] = (struct key_column){
		.position = position,
		.is_address = is_listed(name, SPAN("addr,start,ip,file_offset,target")),
		.merges_jit_objects =
			tally->options->merge_captures && is_listed(name, SPAN("object")),
	};
	table_put_text(&tally->out, name);
}

static struct error *bind_columns(struct tally *tally, struct table_header *header)
{
	const struct group_options *options = tally->options;
	TRY(ALLOCATE(tally->columns, header->count));
	TRY(count_columns_bind(&tally->counts, header));
	size_t capture = NO_COLUMN;
	if (!options->merge_captures)
		TRY(table_optional(header, "capture", &capture));
	TRY((options->events->name ? table_require : table_optional)(header, "event",
								     &tally->event));
	add_column(tally, SPAN("capture"), capture);
	add_column(tally, SPAN("event"), tally->event);
	tally->scope_column_count = tally->column_count;
	table_put_field(&tally->out, SPAN("samples\tperiod\tpercent"));

	for (struct span rest = options->columns; rest.size;) {
		const struct span name = span_trim(span_cut(&rest, ','));
		size_t position;
		tally->key.size = 0;
		buffer_put(&tally->key, name);
		TRY(table_require(header, buffer_string(&tally->key), &position));
		add_column(tally, name, position);
	}
	table_end_row(&tally->out);
	return NULL;
}

// Digits and lower-case letters all have bit 5 set; upper-case ones do not.
static bool is_usual_address(struct span field)
{
	const uint64_t bits = 0x2020202020202020;
	return field.size == HEX_DIGITS + 2 && field.data[1] == 'x' &&
	       (load_u64(field.data + 2, ORDER_LITTLE) & load_u64(field.data + 10, ORDER_LITTLE) &
		bits) == bits;
}

// However an address is spelled, it makes one group.
static struct error *put_key_fields(struct tally *tally, const struct table_row *row, size_t from,
				    size_t to)
{
	for (const struct key_column *column = tally->columns + from; column < tally->columns + to;
	     column++) {
		const struct span field = table_field(row, column->position);
		if (column->is_address && field.size && !is_usual_address(field)) {
			uint64_t address;
			TRY(table_hex(row, column->position, &address));
			table_put_address(&tally->key, address);
		} else {
			table_put_field(&tally->key,
					column->merges_jit_objects ? stable_object(field) : field);
		}
	}
	return buffer_check(&tally->key);
}

static struct error *add_row(void *context, const struct table_row *row)
{
	struct tally *tally = context;
	struct counts counts;
	TRY(counts_read(&tally->counts, row, &counts));
	bool chosen = false;
	if (!counts_are_zero(counts))
		TRY(event_choice_test(tally->options->events, table_text(row, tally->event),
				      &chosen));
	if (!chosen)
		return NULL;

	tally->key.size = 0;
	TRY(put_key_fields(tally, row, 0, tally->scope_column_count));
	const size_t scope_size = tally->key.size;
	TRY(put_key_fields(tally, row, tally->scope_column_count, tally->column_count));
	const struct span key = buffer_span(&tally->key);

	uint32_t entry;
	bool added;
	TRY(dict_add(&tally->groups, key, &entry, &added));
	struct group *group = dict_value(&tally->groups, entry);
	if (added)
		TRY(dict_add(&tally->scopes, span_head(key, scope_size), &group->scope, NULL));
	TRY(counts_add(dict_value(&tally->scopes, group->scope), counts));
	return counts_add(&group->counts, counts);
}

static int compare_groups(const void *a, const void *b, void *context)
{
	const struct dict *groups = context;
	const uint32_t left_entry = *(const uint32_t *)a, right_entry = *(const uint32_t *)b;
	const struct group *left = dict_value(groups, left_entry);
	const struct group *right = dict_value(groups, right_entry);
	if (left->scope != right->scope)
		return COMPARE(left->scope, right->scope);
	if (left->counts.period != right->counts.period)
		return COMPARE(right->counts.period, left->counts.period);
	if (left->counts.samples != right->counts.samples)
		return COMPARE(right->counts.samples, left->counts.samples);
	return span_compare(groups->keys[left_entry], groups->keys[right_entry]);
}

static void put_group(struct tally *tally, uint32_t entry)
{
	const struct group *group = dict_value(&tally->groups, entry);
	const struct counts *total = dict_value(&tally->scopes, group->scope);
	const struct span scope = tally->scopes.keys[group->scope];
	buffer_put(&tally->out, scope);
	table_put_decimal(&tally->out, group->counts.samples);
	table_put_decimal(&tally->out, group->counts.period);
	table_put_percent(&tally->out, group->counts.period, total->period);
	buffer_put(&tally->out, span_skip(tally->groups.keys[entry], scope.size));
	table_end_row(&tally->out);
}

static struct error *write_groups(struct tally *tally)
{
	const uint32_t count = tally->groups.count;
	AUTO_FREE uint32_t *order = NULL;
	TRY(ALLOCATE(order, count));
	for (uint32_t i = 0; i < count; i++)
		order[i] = i;
	qsort_r(order, count, sizeof(*order), compare_groups, &tally->groups);
	for (uint32_t i = 0; i < count; i++) {
		put_group(tally, order[i]);
		TRY(output_spill(&tally->out));
	}
	return output_flush(&tally->out);
}

struct error *tally_groups(const struct group_options *options, struct table_reader *reader)
{
	struct table_header *header = table_reader_header(reader);
	if (!header->count)
		return NULL;
	CLEANUP(tally_deinit)
	struct tally tally = {
		.options = options,
		.counts.warn = options->warn,
		.groups = DICT_OF(struct group),
		.scopes = DICT_OF(struct counts),
	};
	TRY(bind_columns(&tally, header));
	TRY(table_reader_each(reader, add_row, &tally));
	TRY(event_choice_check(options->events, false));
	return write_groups(&tally);
}
