#include "resolve/library.h"

#include "base/file.h"
#include "base/number.h"

static struct error *load_path(const struct library *library, const char *path,
			       struct span recorded_path, struct symbol_file **symbols)
{
	TRY(symbol_file_create(symbols));
	TRY(code_file_try(&(*symbols)->file, path, SPAN(""), STATUS_UNVERIFIED));
	return symbol_file_load(*symbols, &library->archive, recorded_path, library->options.lines);
}

static struct error *load_only_file(struct library *library, const char *path)
{
	// A debug link counts from where the file really is.
	AUTO_FREE char *real_path = realpath(path, NULL);
	TRY(load_path(library, path, span_of(real_path), &library->only_file));
	const struct symbol_file *symbols = library->only_file;
	if (!symbols->lookup)
		return error_create("%s", symbols->file.problem);
	if (!symbols->table.count)
		return error_create("%s: no symbols; if it is stripped, install its debug file",
				    path);
	return NULL;
}

struct error *library_init(struct library *library, const struct library_options *options)
{
	*library = (struct library){
		.options = *options,
		.tables = DICT_OF(struct kernel_table *),
		.images = DICT_OF(struct symbol_file *),
	};
	TRY(archive_init(&library->archive, options->archive));
	return options->symbols ? load_only_file(library, options->symbols) : NULL;
}

void library_deinit(struct library *library)
{
	for (uint32_t i = 0; i < library->tables.count; i++) {
		struct kernel_table *table =
			*(struct kernel_table **)dict_value(&library->tables, i);
		if (table) {
			symbol_file_release(&table->symbols);
			dict_deinit(&table->module_bases);
		}
		free(table);
	}
	for (uint32_t i = 0; i < library->images.count; i++)
		symbol_file_release(dict_value(&library->images, i));
	dict_deinit(&library->tables);
	dict_deinit(&library->images);
	symbol_file_release(&library->only_file);
	archive_deinit(&library->archive);
}

// A line of /proc/modules is: name, size, users, dependents, state, address.
static struct error *read_module_bases(struct kernel_table *table)
{
	enum { WORDS_BEFORE_ADDRESS = 4 };
	CLEANUP(file_contents_deinit) struct file_contents contents = { 0 };
	// A kernel without modules has no such file.
	error_destroy(file_contents_init(&contents, table->place.modules.text));
	for (struct span rest = contents.bytes; rest.size;) {
		struct span line = span_line(&rest);
		const struct span name = span_word(&line);
		for (size_t i = 0; i < WORDS_BEFORE_ADDRESS; i++)
			span_word(&line);
		uint64_t base;
		uint32_t entry;
		if (!parse_hex(span_word(&line), &base))
			continue;
		TRY(dict_add(&table->module_bases, name, &entry, NULL));
		*(uint64_t *)dict_value(&table->module_bases, entry) = base;
	}
	return NULL;
}

uint64_t kernel_table_module_base(const struct kernel_table *table, struct span name)
{
	const uint32_t entry = dict_find(&table->module_bases, name);
	return entry == DICT_ABSENT ? 0 : *(uint64_t *)dict_value(&table->module_bases, entry);
}

struct error *library_table(struct library *library, const struct kernel_table_place *place,
			    const struct kernel_table **table)
{
	uint32_t entry;
	TRY(dict_add(&library->tables, span_of(place->kallsyms.text), &entry, NULL));
	struct kernel_table **stored = dict_value(&library->tables, entry);
	if (!*stored) {
		TRY(ALLOCATE(*stored, 1));
		(*stored)->place = *place;
		(*stored)->module_bases = DICT_OF(uint64_t);
		TRY(load_path(library, place->kallsyms.text, SPAN(""), &(*stored)->symbols));
		TRY(read_module_bases(*stored));
	}
	*table = *stored;
	return (*stored)->symbols ? NULL : error_no_memory();
}

struct error *library_image(struct library *library, struct span build_id,
			    const struct symbol_file **image)
{
	struct path found;
	const char *path = library->options.kernel_image;
	if (!path && kernel_image_find(&library->archive, build_id, &found))
		path = found.text;
	*image = NULL;
	if (!path)
		return NULL;
	uint32_t entry;
	TRY(dict_add(&library->images, span_of(path), &entry, NULL));
	struct symbol_file **stored = dict_value(&library->images, entry);
	if (!*stored)
		TRY(load_path(library, path, SPAN(""), stored));
	*image = *stored;
	return NULL;
}
