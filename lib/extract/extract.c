#include "extract/extract.h"

#include <unistd.h>

#include "base/file.h"
#include "extract/write.h"
#include "object/debug_file.h"
#include "symbols/tsv.h"

struct extraction {
	const struct extract_options *options;
	bool names_objects, has_header;
	// Unlike a bad input, this ends the job.
	bool output_failed;
};

static struct error *find_debug_file(const struct object *object, const char *path,
				     const struct extract_options *options, struct object **debug)
{
	if (!options->debug_root || options->request.choice != CHOOSE_BEST ||
	    object_kind(object) != OBJECT_ELF || object_has_full_symbols(object))
		return NULL;
	AUTO_FREE char *real_path = realpath(path, NULL);
	return object_find_debug_file(object, real_path ? real_path : path, options->debug_root,
				      open_regular_object, NULL, debug);
}

static bool defines_something(const struct symtab *table)
{
	for (size_t i = 0; i < table->count; i++)
		if (!(table->symbols[i].flags & SYMBOL_UNDEFINED))
			return true;
	return false;
}

static struct error *explain_stripped(const struct object *object)
{
	CLEANUP(buffer_deinit) struct buffer id = { 0 };
	if (object_build_id(object).size)
		buffer_put_string(&id, " with build id ");
	buffer_put_hex_bytes(&id, object_build_id(object));
	return error_create("no symbols: the file is stripped; install its debug package, or name "
			    "the debug file or an unstripped copy%s",
			    buffer_string(&id));
}

static struct error *check_useful(const struct object *object, const struct symtab *table,
				  const struct extract_options *options)
{
	if (table->is_hidden)
		return error_create(
			"every address is 0: the kernel hides them from this user; read "
			"kallsyms as root, or set kernel.kptr_restrict=0 and "
			"kernel.perf_event_paranoid=1");
	if (object_kind(object) == OBJECT_TEXT && !table->count)
		return error_create("no symbols: the input lists none; check what wrote it");
	if (options->request.choice == CHOOSE_DYNAMIC)
		return table->count ? NULL :
				      error_create("no dynamic symbols; leave out --dynamic");
	const bool lists_undefined = options->all || options->only_undefined;
	if (object_kind(object) != OBJECT_ELF || object_has_full_symbols(object) ||
	    (lists_undefined ? table->count > 0 : defines_something(table)))
		return NULL;
	return explain_stripped(object);
}

static struct error *write_header(struct extraction *extraction)
{
	if (extraction->has_header)
		return NULL;
	extraction->has_header = true;
	return file_write(STDOUT_FILENO,
			  extraction->names_objects ? SPAN(SYMTAB_COLUMNS "\tobject\n") :
						      SPAN(SYMTAB_COLUMNS "\n"),
			  "stdout");
}

static struct error *write_table(struct extraction *extraction, const struct object *object,
				 const char *path, struct symtab *table)
{
	CLEANUP(selection_deinit) struct selection selection = { 0 };
	TRY(select_symbols(object, extraction->options, table, &selection));
	extraction->output_failed = true;
	TRY(write_header(extraction));
	TRY(write_symbols(table, &selection, extraction->names_objects ? path : NULL));
	extraction->output_failed = false;
	return NULL;
}

static struct error *extract_file(struct extraction *extraction, const char *path)
{
	const struct extract_options *options = extraction->options;
	AUTO(object) *object = NULL;
	AUTO(object) *debug = NULL;
	TRY(object_open(path, &object));
	TRY(find_debug_file(object, path, options, &debug));

	CLEANUP(symtab_deinit) struct symtab table = { 0 };
	struct error *damage = object_read_symbols(object, debug, &options->request, &table);
	if (!damage)
		TRY(error_wrap(check_useful(object, &table, options), "%s",
			       file_display_name(path)));
	else if (!table.count || table.is_hidden)
		return damage;
	return error_first(write_table(extraction, object, path, &table), damage);
}

struct error *extract(const char *const *paths, const struct extract_options *options,
		      warning_fn *warn)
{
	struct extraction extraction = { .options = options,
					 .names_objects = paths[0] && paths[1] };
	if (!extraction.names_objects)
		return extract_file(&extraction, paths[0] ? paths[0] : "-");
	size_t count = 0, failures = 0;
	for (; paths[count]; count++) {
		struct error *err = extract_file(&extraction, paths[count]);
		if (extraction.output_failed)
			return err;
		if (err) {
			warn("%s", error_message(err));
			failures++;
		}
		error_destroy(err);
	}
	return failures ? error_create("%zu of %zu files failed", failures, count) : NULL;
}
