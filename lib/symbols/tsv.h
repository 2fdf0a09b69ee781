// A symbol table as rows: addr size type name module section mode.
#pragma once

#include "base/buffer.h"
#include "symbols/symtab.h"

#define SYMTAB_COLUMNS "addr\tsize\ttype\tname\tmodule\tsection\tmode"

// The fields that follow a name. Neighbouring rows mostly share them, so they are kept as text.
// It serves one table. Set `object` or not; the rest starts as zero.
struct row_tail {
	const char *object; // for one more field
	struct buffer fields;
	uint32_t module, section;
};

static inline void row_tail_deinit(struct row_tail *tail)
{
	buffer_deinit(&tail->fields);
}

void symtab_put_row(const struct symtab *table, const struct symbol *symbol, struct row_tail *tail,
		    struct buffer *out);
// The row that gives a section's bounds, which lookups need where a symbol has no size: it has no
// type and no name. False if the bounds are unknown.
bool symtab_section_row(const struct symtab *table, uint32_t section, struct symbol *row);
// The header and all rows, those for sections included. Lookups in what symtab_read_text() makes of
// them give the same answers as in `table`, unless that is a JIT map.
struct error *symtab_put_tsv(const struct symtab *table, struct buffer *out);

bool is_tsv_header(struct span line);
// `text` follows the header, which is line `line_number` of `file`.
struct error *symtab_read_tsv(struct span header, struct span text, const char *file,
			      uint64_t line_number, struct symtab *table);
