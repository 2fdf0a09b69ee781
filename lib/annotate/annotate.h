// Tells which of the three kinds of input this is, and annotates it.
#pragma once

#include "annotate/options.h"
#include "table/reader.h"

// `paths` ends in NULL; with none, the input is stdin. Writes to standard output.
struct error *annotate(const char *const *paths, const struct table_options *table,
		       const struct annotate_options *options);
