// Formats the selected symbols on several threads.
#pragma once

#include "extract/select.h"

// Writes rows to standard output, with an `object` field unless that is NULL.
struct error *write_symbols(const struct symtab *table, const struct selection *selection,
			    const char *object);
