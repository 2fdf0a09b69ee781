// A file that has been found, with its symbols ready for look-ups.
#pragma once

#include "archive/locate.h"
#include "source/source.h"
#include "symbols/lookup.h"

struct symbol_file {
	struct code_file file;
	struct symtab table;
	struct symbol_lookup *lookup; // NULL unless the file was found and could be read
	struct source_map *lines; // NULL unless asked for
	// Escaped once for all rows. The path is empty unless the file has code.
	struct buffer path_field, debug_path_field;
};

struct error *symbol_file_create(struct symbol_file **symbols);
void symbol_file_destroy(struct symbol_file *symbols);
DEFINE_AUTO(symbol_file)

enum line_detail { LINES_NONE, LINES_ONLY, LINES_WITH_INLINES };

// Finds the debug file, and reads the symbols of `symbols->file` if that was found. A damaged file
// is no error: it becomes one that was not found, with the damage as its problem.
struct error *symbol_file_load(struct symbol_file *symbols, const struct archive *archive,
			       struct span recorded_path, enum line_detail lines);
