#include "fold/symbols.h"

#include "base/memory.h"
#include "base/sort.h"

void fold_symbols_deinit(struct fold_symbols *symbols)
{
	free(symbols->items);
}

struct error *fold_symbols_bind(struct fold_symbols *symbols, struct table_header *header)
{
	TRY(table_optional(header, "addr", &symbols->address_column));
	TRY(table_optional(header, "size", &symbols->size_column));
	return table_optional(header, "idle", &symbols->idle_column);
}

struct error *fold_symbols_add(struct fold_symbols *symbols, const struct table_row *row,
			       size_t row_number)
{
	if (!span_trim(table_field(row, symbols->address_column)).size)
		return NULL;
	struct fold_symbol symbol = { .row = (uint32_t)row_number };
	uint64_t idle;
	TRY(table_hex(row, symbols->address_column, &symbol.address));
	TRY(table_decimal(row, symbols->size_column, &symbol.size));
	TRY(table_decimal(row, symbols->idle_column, &idle));
	symbol.is_idle = idle;
	TRY(GROW(symbols->items, symbols->capacity, symbols->count + 1));
	symbols->items[symbols->count++] = symbol;
	return NULL;
}

struct error *fold_symbols_sort(struct fold_symbols *symbols)
{
	AUTO_FREE struct sort_item *order = NULL;
	TRY(ALLOCATE(order, symbols->count));
	for (size_t i = 0; i < symbols->count; i++)
		order[i] = (struct sort_item){ symbols->items[i].address, i };
	TRY(sort_by_key(order, symbols->count));

	struct fold_symbol *sorted;
	TRY(ALLOCATE(sorted, symbols->count));
	for (size_t i = 0; i < symbols->count; i++)
		sorted[i] = symbols->items[order[i].value];
	free(symbols->items);
	symbols->items = sorted;
	symbols->capacity = symbols->count;
	return NULL;
}
