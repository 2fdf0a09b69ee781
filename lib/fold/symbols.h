// What the emitted address tables need of each row besides its name.
#pragma once

#include "table/row.h"

struct fold_symbol {
	uint64_t address;
	uint64_t size; // 0 if unknown
	uint32_t row;
	bool is_idle;
};

// An all-zero list is empty.
struct fold_symbols {
	size_t address_column, size_column, idle_column;
	struct fold_symbol *items; // the rows that have an address
	size_t count, capacity;
};

void fold_symbols_deinit(struct fold_symbols *symbols);
// Every column is optional.
struct error *fold_symbols_bind(struct fold_symbols *symbols, struct table_header *header);
struct error *fold_symbols_add(struct fold_symbols *symbols, const struct table_row *row,
			       size_t row_number);
// By address. Symbols at one address keep their order.
struct error *fold_symbols_sort(struct fold_symbols *symbols);
