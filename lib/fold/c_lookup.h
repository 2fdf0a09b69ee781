// A sorted address table as C, with the freestanding functions that search it.
#pragma once

#include "fold/symbols.h"

// `symbols` is sorted. A row's name is at the first of its `width` offsets.
struct error *c_put_lookup(const struct fold_symbols *symbols, const uint32_t *offsets,
			   size_t width, const char *prefix, struct buffer *out);
