#include "annotate/rows.h"

#include <inttypes.h>

#include "annotate/gather.h"
#include "annotate/job.h"
#include "annotate/library.h"
#include "table/fields.h"

struct row_columns {
	size_t name, demangled, type, module, mode, build_id, file, debug_file;
	size_t addr, start, offset, size, section, samples, period;
	size_t capture, event, object;
};

struct tally {
	uint64_t rows;
	double samples;
};

struct rows {
	const struct annotate_options *options;
	struct row_columns columns;
	bool has_counts, has_places;
	struct library library;
	struct locator *given;
	struct gathering gathering;
	struct buffer scratch;
	struct tally all, without_code;
};

static void rows_deinit(struct rows *rows)
{
	gathering_deinit(&rows->gathering);
	library_deinit(&rows->library);
	buffer_deinit(&rows->scratch);
}

static struct error *bind_columns(struct rows *rows, struct table_header *header,
				  const char *name_column)
{
	struct row_columns *columns = &rows->columns;
#define COLUMN(name)                  \
	{                             \
#name, &columns->name \
	}
	const struct {
		const char *name;
		size_t *column;
	} optional[] = {
		COLUMN(demangled), COLUMN(type),   COLUMN(module),     COLUMN(mode),
		COLUMN(build_id),  COLUMN(file),   COLUMN(debug_file), COLUMN(addr),
		COLUMN(start),     COLUMN(offset), COLUMN(size),       COLUMN(section),
		COLUMN(samples),   COLUMN(period), COLUMN(capture),    COLUMN(event),
		COLUMN(object),
	};
	for (size_t i = 0; i < COUNT_OF(optional); i++)
		TRY(table_optional(header, optional[i].name, optional[i].column));
	TRY(table_require(header, name_column, &columns->name));
	if (!rows->options->object)
		TRY(error_wrap(table_require(header, "file", &columns->file),
			       "without --object, rows must say where their code is"));
	rows->has_counts = columns->samples != NO_COLUMN || columns->period != NO_COLUMN;
	rows->has_places = columns->addr != NO_COLUMN || columns->offset != NO_COLUMN;
	if (rows->has_counts && !rows->has_places)
		rows->options->warn(
			"no column addr or offset says where the samples fell, so they are left out");
	return NULL;
}

// Rows for other files may have a name or an address that --object has too.
static bool may_be_from(struct rows *rows, const struct table_row *row,
			const struct program *program)
{
	const struct symtab *table = &program->table;
	const struct span mode = table_field(row, rows->columns.mode);
	if (span_ends(mode, "user") ? table->is_kernel :
				      span_ends(mode, "kernel") && table->is_user)
		return false;
	if (table_field(row, rows->columns.module).size && table->is_kernel &&
	    table->module_count <= 1)
		return false;
	rows->scratch.size = 0;
	buffer_put_hex_bytes(&rows->scratch, object_build_id(program->object));
	// perf pads a short id with zeros, and cuts a long one.
	const struct span own = buffer_span(&rows->scratch),
			  id = table_field(row, rows->columns.build_id);
	return span_equal_caseless(span_head(own, id.size), span_head(id, own.size));
}

// NULL if the row has no file that could hold its code.
static struct error *find_file(struct rows *rows, const struct table_row *row,
			       struct locator **locator)
{
	const struct span type = table_field(row, rows->columns.type),
			  file = table_text(row, rows->columns.file);
	*locator = NULL;
	if (!table_field(row, rows->columns.name).size ||
	    (type.size == 1 && !symbol_type_is_code(type.data[0])))
		return NULL;
	if (rows->given)
		*locator = may_be_from(rows, row, rows->given->program) ? rows->given : NULL;
	else if (file.size)
		TRY(library_open_listed(&rows->library, file,
					table_text(row, rows->columns.debug_file), locator));
	return NULL;
}

// A size may fall short of a sample, which must still be counted. The symbol's own is tried first.
static struct function locate_around(const struct program *program, struct wanted wanted,
				     uint64_t offset)
{
	enum { INSTRUCTION_SIZE_MAX = 16 };
	const uint64_t sizes[] = { wanted.size, 0, offset + INSTRUCTION_SIZE_MAX };
	for (size_t i = 0; i < COUNT_OF(sizes); i++) {
		wanted.size = sizes[i];
		const struct function function = locate_function(program, &wanted);
		if (offset < function.code.size)
			return function;
	}
	return (struct function){ 0 };
}

static struct error *add_function(struct rows *rows, const struct table_row *row,
				  const struct program *program, struct wanted wanted,
				  uint64_t offset, struct sample sample, bool *has_code)
{
	struct function function = sample.samples || sample.period ?
					   locate_around(program, wanted, offset) :
					   locate_function(program, &wanted);
	if (!function.code.size)
		return NULL;
	*has_code = true;
	function.heading.row = row->line;
	sample.address = wanted.start + offset;

	struct buffer *group = &rows->scratch;
	group->size = 0;
	table_put_field(group, table_field(row, rows->columns.capture));
	table_put_field(group, table_field(row, rows->columns.event));
	table_put_field(group, table_field(row, rows->columns.object));
	TRY(buffer_check(group));
	return gathering_add(&rows->gathering, buffer_span(group), &function, &sample);
}

// Where several functions have the name, nothing says which of them a sample is for.
static struct error *add_by_name(struct rows *rows, const struct table_row *row,
				 struct locator *locator, uint64_t offset, struct sample sample,
				 bool *has_code)
{
	const struct span name = table_text(row, rows->columns.name);
	const struct symbol *symbol = NULL;
	TRY(locator_next_named(locator, name, &symbol));
	for (const struct symbol *next = symbol; symbol; symbol = next) {
		TRY(locator_next_named(locator, name, &next));
		if (next && (sample.samples || sample.period))
			return NULL;
		TRY(add_function(rows, row, locator->program,
				 wanted_symbol(locator->program, symbol), offset, sample,
				 has_code));
	}
	return NULL;
}

// Without samples and an offset, `addr` is a symbol's.
static struct error *add_row(struct rows *rows, const struct table_row *row,
			     struct locator *locator, struct sample sample, bool *has_code)
{
	const struct row_columns *columns = &rows->columns;
	struct wanted wanted = { .name = table_text(row, columns->name),
				 .section = table_text(row, columns->section) };
	uint64_t address, offset;
	TRY(table_hex(row, columns->addr, &address));
	TRY(table_hex(row, columns->start, &wanted.start));
	TRY(table_decimal(row, columns->offset, &offset));
	TRY(table_decimal(row, columns->size, &wanted.size));
	const bool has_address = table_field(row, columns->addr).size,
		   has_start = table_field(row, columns->start).size;
	if (!has_address && !has_start)
		return add_by_name(rows, row, locator, offset, sample, has_code);

	const bool knows_start =
		has_start || table_field(row, columns->offset).size || !rows->has_counts;
	if (!knows_start) {
		const struct symbol *symbol =
			symbol_lookup_find_in(locator->program->lookup, wanted.section, address)
				.symbol;
		if (!symbol)
			return NULL;
		wanted.start = symbol->address;
	} else if (!has_start) {
		wanted.start = address - offset;
	}
	offset = has_address ? address - wanted.start : offset;

	// Only a kernel's addresses move while its code stays the same.
	bool is_found = true;
	if (locator == rows->given)
		TRY(locator_confirm(locator, knows_start && locator->program->table.is_kernel,
				    &wanted, &is_found));
	return is_found ?
		       add_function(rows, row, locator->program, wanted, offset, sample, has_code) :
		       NULL;
}

static struct error *visit_row(void *context, const struct table_row *row)
{
	struct rows *rows = context;
	if (!annotate_wants(rows->options, table_text(row, rows->columns.name)) &&
	    !annotate_wants(rows->options, table_text(row, rows->columns.demangled)))
		return NULL;
	struct sample sample = { 0 };
	TRY(table_decimal(row, rows->columns.samples, &sample.samples));
	TRY(table_decimal(row, rows->columns.period, &sample.period));

	struct locator *locator;
	bool has_code = false;
	TRY(find_file(rows, row, &locator));
	if (locator)
		TRY(add_row(rows, row, locator, rows->has_places ? sample : (struct sample){ 0 },
			    &has_code));
	rows->all.rows++;
	rows->all.samples += (double)sample.samples;
	rows->without_code.rows += !has_code;
	rows->without_code.samples += has_code ? 0 : (double)sample.samples;
	return NULL;
}

static struct error *report_missing(const struct rows *rows)
{
	const struct tally *all = &rows->all, *missing = &rows->without_code;
	if (rows->given && all->rows && missing->rows == all->rows)
		return error_create("%s: has code for none of the %" PRIu64
				    " rows; is it the file that they are from?",
				    rows->options->object, all->rows);
	if (missing->rows && all->samples > 0)
		rows->options->warn(
			"%" PRIu64 " of %" PRIu64
			" rows, with %.2f%% of the samples, had no code: they have no "
			"name, or no file (for the kernel, add its boot image with capture-pack --kernel)",
			missing->rows, all->rows, 100 * missing->samples / all->samples);
	else if (missing->rows)
		rows->options->warn("%" PRIu64 " of %" PRIu64 " rows had no code", missing->rows,
				    all->rows);
	return NULL;
}

// For people, a function that only appears as a caller has nothing to show.
static void keep_sampled(struct function_list *functions)
{
	size_t kept = 0;
	for (size_t i = 0; i < functions->count; i++)
		if (functions->items[i].sample_count)
			functions->items[kept++] = functions->items[i];
	functions->count = kept ? kept : functions->count;
}

struct error *annotate_rows(struct table_reader *reader, const char *name_column,
			    const struct annotate_options *options)
{
	CLEANUP(rows_deinit) struct rows rows = { .options = options, .library.options = options };
	struct table_header *header = table_reader_header(reader);
	if (options->object)
		TRY(library_open_given(&rows.library, &rows.given));
	if (!header->count)
		return NULL;
	TRY(bind_columns(&rows, header, name_column));

	// The functions of the rows before any damage are still written.
	struct error *err = table_reader_each(reader, visit_row, &rows);
	CLEANUP(listing_deinit) struct listing listing = { 0 };
	struct error *written = gathering_finish(&rows.gathering);
	if (options->pretty)
		keep_sampled(&rows.gathering.functions);
	if (!written)
		written = listing_init(&listing, header, rows.has_places, options);
	if (!written)
		written = annotate_functions(&rows.gathering.functions, &listing);
	err = error_first(err, written);
	return err ? err : report_missing(&rows);
}
