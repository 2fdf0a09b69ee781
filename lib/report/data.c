#include "report/data.h"

#include <inttypes.h>

#include "base/contents.h"
#include "base/dict.h"
#include "base/output.h"
#include "flame/markup.h"
#include "table/fields.h"
#include "table/reader.h"

enum { FUNCTIONS_WITH_CODE_MAX = 300 };

// report.js reads the fields in this order.
static const char *const code_columns[] = { "addr",        "offset",   "samples", "period",
					    "mnemonic",    "operands", "kind",    "target",
					    "target_name", "comment",  "source",  "line" };

static void begin_template(struct buffer *out, const char *id)
{
	buffer_printf(out, "<template id=\"%s\">", id);
}

static void end_template(struct buffer *out)
{
	buffer_put_string(out, "</template>\n");
}

void data_put_text(struct buffer *out, const char *id, struct span text)
{
	begin_template(out, id);
	markup_put_text(out, text);
	end_template(out);
}

struct error *data_put_file(struct buffer *out, const char *id, const char *path)
{
	CLEANUP(file_contents_deinit) struct file_contents contents = { 0 };
	TRY(file_contents_init(&contents, path));
	data_put_text(out, id, contents.bytes);
	return NULL;
}

static struct error *put_row(void *out, const struct table_row *row)
{
	buffer_put_byte(out, '\n');
	markup_put_text(out, row->line);
	return output_spill(out);
}

struct error *data_put_table(struct buffer *out, const char *id, const char *path)
{
	const char *const paths[] = { path, NULL };
	AUTO(table_reader) *table = NULL;
	TRY(table_reader_open(paths, &(const struct table_options){ 0 }, &table));
	begin_template(out, id);
	markup_put_text(out, span_of(table_reader_header(table)->line));
	TRY(table_reader_each(table, put_row, out));
	end_template(out);
	return NULL;
}

struct listing {
	uint64_t function_row;
	struct buffer text;
};

struct code {
	struct dict listings; // by event, object and start
	struct dict listings_in_event;
	uint64_t function_rows;
	size_t event, object, start, columns[COUNT_OF(code_columns)];
	struct buffer key;
};

static void code_deinit(struct code *code)
{
	for (uint32_t i = 0; i < code->listings.count; i++)
		buffer_deinit(&((struct listing *)dict_value(&code->listings, i))->text);
	dict_deinit(&code->listings);
	dict_deinit(&code->listings_in_event);
	buffer_deinit(&code->key);
}

static struct error *make_key(struct code *code, const struct table_row *row)
{
	code->key.size = 0;
	table_put_field(&code->key, table_field(row, code->event));
	table_put_field(&code->key, table_field(row, code->object));
	table_put_field(&code->key, table_field(row, code->start));
	return buffer_check(&code->key);
}

static struct error *add_function(void *context, const struct table_row *row)
{
	struct code *code = context;
	const uint64_t function_row = code->function_rows++;
	uint32_t entry;
	TRY(dict_add(&code->listings_in_event, table_field(row, code->event), &entry, NULL));
	uint32_t *count = dict_value(&code->listings_in_event, entry);
	if (*count == FUNCTIONS_WITH_CODE_MAX || !table_field(row, code->start).size)
		return NULL;
	++*count;
	bool added;
	TRY(make_key(code, row));
	TRY(dict_add(&code->listings, buffer_span(&code->key), &entry, &added));
	if (added)
		((struct listing *)dict_value(&code->listings, entry))->function_row = function_row;
	return NULL;
}

static struct error *add_instruction(void *context, const struct table_row *row)
{
	struct code *code = context;
	TRY(make_key(code, row));
	const uint32_t entry = dict_find(&code->listings, buffer_span(&code->key));
	if (entry == DICT_ABSENT)
		return NULL;
	struct buffer *text = &((struct listing *)dict_value(&code->listings, entry))->text;
	for (size_t i = 0; i < COUNT_OF(code_columns); i++)
		table_put_field(text, table_field(row, code->columns[i]));
	table_end_row(text);
	return buffer_check(text);
}

static struct error *read_rows(struct code *code, const char *path, table_visit_fn *visit)
{
	const char *const paths[] = { path, NULL };
	AUTO(table_reader) *table = NULL;
	TRY(table_reader_open(paths, &(const struct table_options){ 0 }, &table));
	struct table_header *header = table_reader_header(table);
	if (!header->count)
		return NULL;
	TRY(table_optional(header, "event", &code->event));
	TRY(table_require(header, "object", &code->object));
	TRY(table_require(header, "start", &code->start));
	for (size_t i = 0; i < COUNT_OF(code_columns); i++)
		TRY(table_optional(header, code_columns[i], &code->columns[i]));
	return table_reader_each(table, visit, code);
}

struct error *data_put_code(struct buffer *out, const char *functions_path,
			    const char *instructions_path)
{
	CLEANUP(code_deinit)
	struct code code = {
		.listings = DICT_OF(struct listing),
		.listings_in_event = DICT_OF(uint32_t),
	};
	TRY(read_rows(&code, functions_path, add_function));
	TRY(read_rows(&code, instructions_path, add_instruction));
	for (uint32_t i = 0; i < code.listings.count; i++) {
		const struct listing *listing = dict_value(&code.listings, i);
		if (!listing->text.size)
			continue;
		buffer_printf(out, "<template id=\"code-%" PRIu64 "\">", listing->function_row);
		markup_put_text(out, buffer_span(&listing->text));
		end_template(out);
		TRY(output_spill(out));
	}
	return NULL;
}
