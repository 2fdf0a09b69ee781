#include "fold/kallsyms_input.h"

#include <ctype.h>
#include <inttypes.h>

#include "fold/training.h"

enum { PERCPU_TYPE = 'A' };

struct reading {
	struct kallsyms_input *input;
	size_t type, name;
};

static struct error *check_symbol(struct span type, struct span name)
{
	if (type.size != 1 || !isgraph((uint8_t)type.data[0]))
		return error_create("type: '%.*s' is not one of nm's letters", SPAN_SHOWN(type));
	if (!name.size || span_find(name, '\0'))
		return error_create("kallsyms cannot hold a name that is empty or has a NUL");
	if (name.size >= SPELLING_LIMIT)
		return error_create("a name of %zu bytes passes the limit of %d for kallsyms",
				    name.size, SPELLING_LIMIT - 1);
	return NULL;
}

static struct error *add_row(void *context, const struct table_row *row)
{
	const struct reading *reading = context;
	struct pool *records = &reading->input->records;
	const struct span type = span_trim(table_text(row, reading->type));
	const struct span name = table_text(row, reading->name);
	TRY(check_symbol(type, name));
	if (!span_trim(table_field(row, reading->input->symbols.address_column)).size)
		return error_create("'%.*s' has no addr; leave such rows out", SPAN_SHOWN(name));
	if (records->count == KALLSYMS_SYMBOL_LIMIT)
		return error_create("kallsyms holds at most %d symbols", KALLSYMS_SYMBOL_LIMIT);
	TRY(fold_symbols_add(&reading->input->symbols, row, records->count));

	struct pool_string record, rest;
	TRY(pool_store(records, type, &record));
	TRY(pool_store(records, name, &rest));
	record.size += rest.size;
	return pool_list(records, record);
}

struct error *kallsyms_input_read(struct kallsyms_input *input, struct table_reader *reader,
				  const char *name_column)
{
	struct table_header *header = table_reader_header(reader);
	struct reading reading = { .input = input };
	if (!header->count)
		return NULL;
	TRY(table_require(header, "addr", &input->symbols.address_column));
	TRY(table_require(header, "type", &reading.type));
	TRY(table_require(header, name_column, &reading.name));
	input->symbols.size_column = input->symbols.idle_column = NO_COLUMN;
	TRY(table_reader_each(reader, add_row, &reading));
	return fold_symbols_sort(&input->symbols);
}

void kallsyms_input_deinit(struct kallsyms_input *input)
{
	fold_symbols_deinit(&input->symbols);
	pool_deinit(&input->records);
}

// The symbols that come before the base.
static size_t percpu_count(const struct kallsyms_input *input, enum kallsyms_encoding encoding)
{
	size_t count = 0;
	while (encoding == KALLSYMS_ABSOLUTE_PERCPU && count < input->symbols.count &&
	       kallsyms_is_percpu(input->symbols.items[count].address))
		count++;
	return count;
}

static uint64_t address_at(const struct kallsyms_input *input, size_t index)
{
	return index < input->symbols.count ? input->symbols.items[index].address : 0;
}

static bool holds_addresses(const struct kallsyms_input *input,
			    const struct kallsyms_format *format)
{
	const uint64_t widest = format->encoding == KALLSYMS_ABSOLUTE        ? UINT64_MAX :
				format->encoding == KALLSYMS_ABSOLUTE_PERCPU ? INT32_MAX :
									       UINT32_MAX;
	const uint64_t highest = address_at(input, input->symbols.count - 1);
	const size_t first = percpu_count(input, format->encoding);
	if (format->word_size == 4 && highest > UINT32_MAX)
		return false;
	return first == input->symbols.count || highest - address_at(input, first) <= widest;
}

static char *type_of(const struct kallsyms_input *input, size_t index)
{
	return input->records.text + input->records.strings[input->symbols.items[index].row].start;
}

static bool keeps_types(const struct kallsyms_input *input, enum kallsyms_encoding encoding)
{
	for (size_t i = percpu_count(input, encoding); i--;)
		if (*type_of(input, i) != PERCPU_TYPE)
			return false;
	return true;
}

static void choose_encoding(const struct kallsyms_input *input, struct kallsyms_format *format)
{
	static const enum kallsyms_encoding by_preference[] = {
		KALLSYMS_BASE_RELATIVE, KALLSYMS_ABSOLUTE_PERCPU, KALLSYMS_ABSOLUTE_32,
		KALLSYMS_SELF_RELATIVE, KALLSYMS_ABSOLUTE,
	};
	struct kallsyms_format trial = *format;
	for (size_t i = 0; i < COUNT_OF(by_preference); i++) {
		trial.encoding = by_preference[i];
		if (!kallsyms_format_exists(&trial))
			continue;
		*format = trial;
		if (holds_addresses(input, format) && keeps_types(input, format->encoding))
			return;
	}
}

struct error *kallsyms_input_fit(struct kallsyms_input *input, struct kallsyms_format *format)
{
	if (format->encoding == KALLSYMS_ENCODING_LIMIT)
		choose_encoding(input, format);
	const size_t first = percpu_count(input, format->encoding);
	input->base = address_at(input, first);
	if (!holds_addresses(input, format))
		return error_create(
			"the addresses from 0x%" PRIx64 " to 0x%" PRIx64
			" do not fit the encoding %s with %d-byte words; leave out the "
			"outliers, or choose another --layout, --encoding or --word-size",
			input->base, address_at(input, input->symbols.count - 1),
			kallsyms_encoding_names[format->encoding], format->word_size);
	for (size_t i = 0; i < first; i++)
		*type_of(input, i) = PERCPU_TYPE;
	return NULL;
}
