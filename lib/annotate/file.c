#include "annotate/file.h"

#include "annotate/job.h"
#include "annotate/locate.h"
#include "annotate/named.h"
#include "annotate/open.h"
#include "base/file.h"
#include "table/escape.h"

// The code symbols that lookups find, by address. In a relative table the sections are mixed.
static struct error *find_starts(const struct program *program, struct sort_item **items,
				 size_t *count)
{
	const struct symtab *table = &program->table;
	TRY(ALLOCATE(*items, table->count));
	for (size_t i = 0; i < table->count; i++) {
		const struct symbol *symbol = &table->symbols[i];
		if (symbol_type_is_code(symbol->type) &&
		    symbol_lookup_find_in(program->lookup, table->sections[symbol->section],
					  symbol->address)
				    .symbol == symbol)
			(*items)[(*count)++] = (struct sort_item){ symbol->address, i };
	}
	return sort_by_address(*items, *count);
}

// Gives the key of each start to its region, keeping their order.
static struct error *group_by_region(const struct program *program, struct sort_item *starts,
				     size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct wanted wanted =
			wanted_symbol(program, &program->table.symbols[starts[i].value]);
		const struct region *region = program_region(program, wanted.section, wanted.start);
		starts[i].key = region ? (uint64_t)(region - program->regions) : UINT64_MAX;
	}
	return sort_by_key(starts, count);
}

// The bytes from `offset` up to `limit` hold no function's start, but may hold their ends.
static struct error *add_stretch(const struct program *program, const struct region *region,
				 size_t offset, size_t limit, struct function_list *functions)
{
	while (offset < limit) {
		const uint64_t address = region->start + offset;
		const struct symbol_match match =
			symbol_lookup_find_in(program->lookup, region->section, address);
		struct function function = { .heading.start = address,
					     .program = program,
					     .region = region,
					     .address = address,
					     .code = span_skip(span_head(region->bytes, limit),
							       offset) };
		if (match.symbol) {
			function.heading = (struct heading){ .name = symbol_name(match.symbol),
							     .start = match.symbol->address };
			function.code.size = (size_t)MIN(
				function.code.size, match.size - (address - match.symbol->address));
		}
		TRY(function_list_add(functions, &function));
		offset += function.code.size;
	}
	return NULL;
}

static struct error *add_everything(const struct program *program, struct function_list *functions)
{
	AUTO_FREE struct sort_item *starts = NULL;
	size_t count = 0;
	TRY(find_starts(program, &starts, &count));
	for (size_t i = 0; !program->region_count && i < count; i++) {
		const struct wanted wanted =
			wanted_symbol(program, &program->table.symbols[starts[i].value]);
		const struct function function = locate_function(program, &wanted);
		if (function.code.size)
			TRY(function_list_add(functions, &function));
	}
	TRY(group_by_region(program, starts, count));
	for (size_t number = 0, i = 0; number < program->region_count; number++) {
		const struct region *region = &program->regions[number];
		size_t offset = 0;
		for (; i < count && starts[i].key == number; i++) {
			const size_t next =
				(size_t)(program->table.symbols[starts[i].value].address -
					 region->start);
			TRY(add_stretch(program, region, offset, next, functions));
			offset = next;
		}
		TRY(add_stretch(program, region, offset, region->bytes.size, functions));
	}
	return NULL;
}

// The listing is begun only once a file has proved to hold code.
static struct error *annotate_file(const char *path, const struct table_header *input,
				   const struct annotate_options *options, struct listing *listing)
{
	CLEANUP(program_deinit) struct program program = { 0 };
	TRY(program_open(&program, path, options));
	CLEANUP(function_list_deinit) struct function_list functions = { 0 };
	TRY(error_wrap(options->symbols->count ?
			       add_named_functions(&program, options, &functions) :
			       add_everything(&program, &functions),
		       "%s", file_display_name(path)));
	if (!functions.count)
		return NULL;

	CLEANUP(buffer_deinit) struct buffer row = { 0 };
	escape(&row, span_of(path));
	TRY(buffer_check(&row));
	for (size_t i = 0; i < functions.count; i++)
		functions.items[i].heading.row = buffer_span(&row);
	if (!listing->input)
		TRY(listing_init(listing, input, false, options));
	return annotate_functions(&functions, listing);
}

struct error *annotate_files(const char *const *paths, const struct annotate_options *options)
{
	CLEANUP(table_header_deinit) struct table_header input = { 0 };
	if (paths[1])
		TRY(table_header_init(&input, SPAN("object")));
	CLEANUP(listing_deinit) struct listing listing = { 0 };
	for (const char *const *path = paths; *path; path++)
		TRY(annotate_file(*path, &input, options, &listing));
	if (listing.input || options->symbols->count)
		return NULL;
	return paths[1] ? error_create("none of these files holds code") :
			  error_create("%s: this file holds no code", file_display_name(paths[0]));
}
