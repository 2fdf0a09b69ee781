// A folded table as C: one big string, and arrays of offsets into it.
#pragma once

#include "fold/tails.h"

// The start of the file, and PREFIX_strings.
struct error *c_put_strings(const struct tails *tails, const char *prefix, struct buffer *out);
// PREFIX_row_count, and PREFIX_offsets with `width` offsets for each row.
struct error *c_put_offsets(const struct tails *tails, size_t width, const char *prefix,
			    struct buffer *out);
