// Whole compressed streams, of the kinds that kernels and modules come in.
#pragma once

#include "base/buffer.h"

enum { UNPACKED_LIMIT = 2000 << 20 };

struct compression {
	const char *name;
	struct span magic;
	// Appends what the stream at the start of `input` holds, and steps past it.
	struct error *(*unpack)(struct span *input, struct buffer *out);
};

// The kind of stream that the bytes seem to start with, or NULL.
const struct compression *compression_of(struct span bytes);
// Steps to the next bytes that seem to start a stream, and returns its kind; NULL at the end.
const struct compression *compression_search(struct span *bytes);

// Unpacks the stream at the start of `input`, and those of its kind that follow directly. Other
// bytes after them, such as the size that kernels append, stay in `input`.
struct error *decompress(const struct compression *compression, struct span *input,
			 struct buffer *out);
