#include "resolve/symbols.h"

#include "archive/debug.h"
#include "table/escape.h"

struct error *symbol_file_create(struct symbol_file **symbols)
{
	TRY(ALLOCATE(*symbols, 1));
	(*symbols)->file = CODE_FILE_MISSING;
	return NULL;
}

static void unload(struct symbol_file *symbols)
{
	source_map_release(&symbols->lines);
	symbol_lookup_release(&symbols->lookup);
	symtab_deinit(&symbols->table);
	code_file_deinit(&symbols->file);
	buffer_deinit(&symbols->path_field);
	buffer_deinit(&symbols->debug_path_field);
	*symbols = (struct symbol_file){ .file = CODE_FILE_MISSING };
}

void symbol_file_destroy(struct symbol_file *symbols)
{
	unload(symbols);
	free(symbols);
}

struct error *symbol_file_load(struct symbol_file *symbols, const struct archive *archive,
			       struct span recorded_path, enum line_detail lines)
{
	struct code_file *file = &symbols->file;
	if (!file->object)
		return NULL;
	TRY(code_file_find_debug(file, archive, recorded_path));
	struct error *damage = object_symbols(file->object, file->debug, &symbols->table);
	if (damage == error_no_memory())
		return damage;
	if (damage) {
		unload(symbols);
		struct error *err =
			code_file_reject(file, STATUS_NO_OBJECT, "%s", error_message(damage));
		error_destroy(damage);
		return err;
	}
	TRY(symbol_lookup_create(&symbols->table, &symbols->lookup));
	escape(&symbols->path_field, span_of(code_file_has_code(file) ? file->path : NULL));
	escape(&symbols->debug_path_field, span_of(file->debug_path));
	TRY(error_first(buffer_check(&symbols->path_field),
			buffer_check(&symbols->debug_path_field)));
	if (lines == LINES_NONE)
		return NULL;
	struct path shared;
	return source_map_in_archive(file->debug ? file->debug : file->object,
				     file->debug ? file->debug_path : file->path, archive,
				     lines == LINES_WITH_INLINES, &shared, &symbols->lines);
}
