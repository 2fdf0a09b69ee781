// Standard output for a result that one thread builds in a buffer.
#pragma once

#include <unistd.h>

#include "base/file.h"

static inline struct error *output_flush(struct buffer *out)
{
	return file_flush(STDOUT_FILENO, out, "stdout");
}

// Call between rows: keeps the buffer small enough to stay in the cache.
static inline struct error *output_spill(struct buffer *out)
{
	enum { SPILL_SIZE = 1 << 17 };
	return out->size < SPILL_SIZE ? NULL : output_flush(out);
}
