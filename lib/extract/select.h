// Which symbols become rows, and in what order.
#pragma once

#include "extract/extract.h"

// Each value is an index into the table. An all-zero one is empty.
struct selection {
	struct sort_item *rows;
	size_t count;
};

static inline void selection_deinit(struct selection *selection)
{
	free(selection->rows);
}

// May change sizes in the table, and add rows for sections to it.
struct error *select_symbols(const struct object *object, const struct extract_options *options,
			     struct symtab *table, struct selection *selection);
