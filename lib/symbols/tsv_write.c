#include "symbols/tsv.h"
#include "table/fields.h"

static void refill_tail(const struct symtab *table, const struct symbol *symbol,
			struct row_tail *tail)
{
	tail->module = symbol->module;
	tail->section = symbol->section;
	tail->fields.size = 0;
	table_put_text(&tail->fields, table->modules[symbol->module]);
	table_put_text(&tail->fields, table->sections[symbol->section]);
	table_put_field(&tail->fields, span_of(table->is_kernel ? "kernel" :
					       table->is_user   ? "user" :
								  ""));
	if (tail->object)
		table_put_text(&tail->fields, span_of(tail->object));
	table_end_row(&tail->fields);
}

void symtab_put_row(const struct symtab *table, const struct symbol *symbol, struct row_tail *tail,
		    struct buffer *out)
{
	table_put_address_if(out, !(symbol->flags & SYMBOL_UNDEFINED), symbol->address);
	table_put_decimal_if(out, symbol->size, symbol->size);
	// Readers accept only letters, `?` and `-`, which need no escape.
	table_put_field(out, (struct span){ &symbol->type, symbol->type != 0 });
	table_put_text(out, symbol_name(symbol));
	if (!tail->fields.size || tail->module != symbol->module ||
	    tail->section != symbol->section)
		refill_tail(table, symbol, tail);
	out->failed |= tail->fields.failed;
	buffer_put(out, buffer_span(&tail->fields));
}

bool symtab_section_row(const struct symtab *table, uint32_t section, struct symbol *row)
{
	const struct section_bounds bounds = table->section_bounds[section];
	*row = (struct symbol){
		.address = bounds.start, .size = bounds.size, .name = "", .section = section
	};
	return bounds.size;
}

struct error *symtab_put_tsv(const struct symtab *table, struct buffer *out)
{
	CLEANUP(row_tail_deinit) struct row_tail tail = { 0 };
	buffer_put_string(out, SYMTAB_COLUMNS "\n");
	for (uint32_t section = 0; section < table->section_count; section++) {
		struct symbol row;
		if (symtab_section_row(table, section, &row))
			symtab_put_row(table, &row, &tail, out);
	}
	for (size_t i = 0; i < table->count; i++)
		symtab_put_row(table, &table->symbols[i], &tail, out);
	return buffer_check(out);
}
