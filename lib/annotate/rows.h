// Annotates the functions that a table's rows name.
#pragma once

#include "annotate/options.h"
#include "table/reader.h"

// Reads all rows, then writes to standard output. `name_column` holds the functions' names.
struct error *annotate_rows(struct table_reader *reader, const char *name_column,
			    const struct annotate_options *options);
