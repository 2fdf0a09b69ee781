#include "annotate/gather.h"

// Neither has padding.
struct sum_key {
	uint64_t function, address;
};

struct function_key {
	const struct program *program;
	const char *code;
};

struct gathered {
	struct buffer row, name;
};

void gathering_deinit(struct gathering *gathering)
{
	for (uint32_t i = 0; i < gathering->rows.count; i++) {
		struct gathered *gathered = dict_value(&gathering->rows, i);
		buffer_deinit(&gathered->row);
		buffer_deinit(&gathered->name);
	}
	dict_deinit(&gathering->rows);
	dict_deinit(&gathering->sums);
	function_list_deinit(&gathering->functions);
	buffer_deinit(&gathering->scratch);
	free(gathering->samples);
}

static struct error *keep_heading(struct gathered *gathered, const struct heading *heading)
{
	gathered->row.size = gathered->name.size = 0;
	buffer_put(&gathered->row, heading->row);
	buffer_put_byte(&gathered->row, '\t');
	buffer_put(&gathered->name, heading->name);
	TRY(buffer_check(&gathered->row));
	return buffer_check(&gathered->name);
}

// In place, since the row can only shrink. Each of its fields is followed by a tab.
static void keep_agreeing_fields(struct buffer *row, struct span other)
{
	struct span rest = buffer_span(row);
	for (row->size = 0; rest.size;) {
		const struct span field = span_cut(&rest, '\t');
		if (span_equal(field, span_cut(&other, '\t'))) {
			memmove(row->data + row->size, field.data, field.size);
			row->size += field.size;
		}
		row->data[row->size++] = '\t';
	}
}

static bool has_preferred_name(const struct function *function)
{
	const struct symbol *symbol =
		symbol_lookup_find_in(function->program->lookup, function_section(function),
				      function->address)
			.symbol;
	return symbol && span_equal(symbol_name(symbol), function->heading.name);
}

// Of aliases, the one that a lookup would give speaks for the function.
static struct error *merge(struct gathered *gathered, struct function *known,
			   const struct function *function)
{
	known->code.size = MAX(known->code.size, function->code.size);
	if (span_equal(buffer_span(&gathered->name), function->heading.name))
		keep_agreeing_fields(&gathered->row, function->heading.row);
	else if (has_preferred_name(function))
		return keep_heading(gathered, &function->heading);
	return NULL;
}

static struct error *add_sample(struct gathering *gathering, uint32_t number,
				const struct sample *sample)
{
	if (!sample->samples && !sample->period)
		return NULL;
	const struct sum_key key = { number, sample->address };
	uint32_t entry;
	TRY(dict_add(&gathering->sums, SPAN_OF_VALUE(key), &entry, NULL));
	struct sample *sum = dict_value(&gathering->sums, entry);
	*sum = (struct sample){ sample->address, sum->samples + sample->samples,
				sum->period + sample->period };

	struct heading *total = &gathering->functions.items[number].heading;
	if (__builtin_add_overflow(total->samples, sample->samples, &total->samples) ||
	    __builtin_add_overflow(total->period, sample->period, &total->period))
		return error_create("the function's samples or period no longer fit in 64 bits");
	return NULL;
}

struct error *gathering_add(struct gathering *gathering, struct span group,
			    const struct function *function, const struct sample *sample)
{
	gathering->rows.value_size = sizeof(struct gathered);
	gathering->sums.value_size = sizeof(struct sample);
	const struct function_key identity = { function->program, function->code.data };
	struct buffer *key = &gathering->scratch;
	key->size = 0;
	buffer_put(key, SPAN_OF_VALUE(identity));
	buffer_put(key, group);
	TRY(buffer_check(key));

	uint32_t number;
	bool added;
	TRY(dict_add(&gathering->rows, buffer_span(key), &number, &added));
	struct gathered *gathered = dict_value(&gathering->rows, number);
	if (added) {
		TRY(function_list_add(&gathering->functions, function));
		TRY(keep_heading(gathered, &function->heading));
	} else {
		TRY(merge(gathered, &gathering->functions.items[number], function));
	}
	return add_sample(gathering, number, sample);
}

static struct sum_key key_of(const struct gathering *gathering, uint64_t entry)
{
	struct sum_key key;
	memcpy(&key, gathering->sums.keys[entry].data, sizeof(key));
	return key;
}

struct error *gathering_finish(struct gathering *gathering)
{
	struct function *functions = gathering->functions.items;
	for (uint32_t i = 0; i < gathering->rows.count; i++) {
		const struct gathered *gathered = dict_value(&gathering->rows, i);
		functions[i].heading.row = buffer_span(&gathered->row);
		functions[i].heading.name = buffer_span(&gathered->name);
	}

	const size_t count = gathering->sums.count;
	AUTO_FREE struct sort_item *order = NULL;
	TRY(ALLOCATE(order, count));
	TRY(ALLOCATE(gathering->samples, count));
	for (size_t i = 0; i < count; i++)
		order[i] = (struct sort_item){ key_of(gathering, i).address, i };
	TRY(sort_by_key(order, count));
	for (size_t i = 0; i < count; i++)
		order[i].key = key_of(gathering, order[i].value).function;
	TRY(sort_by_key(order, count));
	for (size_t i = 0; i < count; i++) {
		gathering->samples[i] =
			*(struct sample *)dict_value(&gathering->sums, (uint32_t)order[i].value);
		if (!functions[order[i].key].sample_count++)
			functions[order[i].key].samples = &gathering->samples[i];
	}
	return NULL;
}
