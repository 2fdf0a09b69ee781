// Streams whose unpacked size is stated beside them, as an ELF section's is.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/span.h"

struct sized_stream {
	enum { SIZED_ZLIB, SIZED_ZSTD } kind;
	struct span bytes;
	uint64_t size; // once unpacked
};

// Whether so few bytes can hold so many. Ask before making room for them.
bool sized_stream_is_plausible(const struct sized_stream *stream);
// Fills exactly `stream->size` bytes.
struct error *sized_stream_unpack(const struct sized_stream *stream, char *place);
