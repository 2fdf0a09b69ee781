#include "resolve/catalog.h"

#include "base/contents.h"
#include "base/number.h"

static struct error *load_path(const struct catalog *catalog, const char *path,
			       struct span recorded_path, struct symbol_file **symbols)
{
	TRY(symbol_file_create(symbols));
	TRY(code_file_try(&(*symbols)->file, path, SPAN(""), STATUS_UNVERIFIED));
	return symbol_file_load(*symbols, &catalog->archive, recorded_path, catalog->options.lines);
}

static struct error *load_only_file(struct catalog *catalog, const char *path)
{
	// A debug link counts from where the file really is.
	AUTO_FREE char *real_path = realpath(path, NULL);
	TRY(load_path(catalog, path, span_of(real_path), &catalog->only_file));
	const struct symbol_file *symbols = catalog->only_file;
	if (!symbols->lookup)
		return error_create("%s", symbols->file.problem);
	if (!symbols->table.count)
		return error_create("%s: no symbols; if it is stripped, install its debug file",
				    path);
	return NULL;
}

struct error *catalog_init(struct catalog *catalog, const struct catalog_options *options)
{
	*catalog = (struct catalog){
		.options = *options,
		.tables = DICT_OF(struct kernel_table *),
		.images = DICT_OF(struct symbol_file *),
	};
	TRY(archive_init(&catalog->archive, options->archive));
	return options->symbols ? load_only_file(catalog, options->symbols) : NULL;
}

void catalog_deinit(struct catalog *catalog)
{
	for (uint32_t i = 0; i < catalog->tables.count; i++) {
		struct kernel_table *table =
			*(struct kernel_table **)dict_value(&catalog->tables, i);
		if (table) {
			symbol_file_release(&table->symbols);
			dict_deinit(&table->module_bases);
		}
		free(table);
	}
	for (uint32_t i = 0; i < catalog->images.count; i++)
		symbol_file_release(dict_value(&catalog->images, i));
	dict_deinit(&catalog->tables);
	dict_deinit(&catalog->images);
	symbol_file_release(&catalog->only_file);
	archive_deinit(&catalog->archive);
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

struct error *catalog_table(struct catalog *catalog, const struct kernel_table_place *place,
			    const struct kernel_table **table)
{
	uint32_t entry;
	TRY(dict_add(&catalog->tables, span_of(place->kallsyms.text), &entry, NULL));
	struct kernel_table **stored = dict_value(&catalog->tables, entry);
	if (!*stored) {
		TRY(ALLOCATE(*stored, 1));
		(*stored)->place = *place;
		(*stored)->module_bases = DICT_OF(uint64_t);
		TRY(load_path(catalog, place->kallsyms.text, SPAN(""), &(*stored)->symbols));
		TRY(read_module_bases(*stored));
	}
	*table = *stored;
	return (*stored)->symbols ? NULL : error_no_memory();
}

struct error *catalog_image(struct catalog *catalog, struct span build_id,
			    const struct symbol_file **image)
{
	struct path found;
	const char *path = catalog->options.kernel_image;
	if (!path && kernel_image_find(&catalog->archive, build_id, &found))
		path = found.text;
	*image = NULL;
	if (!path)
		return NULL;
	uint32_t entry;
	TRY(dict_add(&catalog->images, span_of(path), &entry, NULL));
	struct symbol_file **stored = dict_value(&catalog->images, entry);
	if (!*stored)
		TRY(load_path(catalog, path, SPAN(""), stored));
	*image = *stored;
	return NULL;
}
