// Formats the selected symbols.
#pragma once

#include "base/ordered.h"
#include "extract/extraction.h"

// Rows get an `object` field unless that is NULL.
struct error *put_extraction(const struct extraction *extraction, const char *object,
			     struct ordered_output *output);
// To standard output, on several threads.
struct error *write_extraction(const struct extraction *extraction);
