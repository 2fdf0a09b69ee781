// A filter's input as blocks of whole lines: the operands in turn, else stdin, plain or zstd.
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

enum {
	LINE_LIMIT = 8 << 20,
	// This many spaces follow a block, so that scanning may read past its end.
	LINE_BLOCK_PADDING = 64,
};

struct line_block {
	struct buffer bytes; // ends in a newline; empty at the end of the input
	const char *file; // as messages call it
	bool starts_file;
	bool newline_added; // the file's last line had none
	bool is_raw; // cut anywhere: see line_source_allow_binary()
};

struct line_source;

// `paths` ends in NULL, and must outlive the source.
struct error *line_source_create(const char *const *paths, struct line_source **source);
void line_source_destroy(struct line_source *source);
DEFINE_AUTO(line_source)

// If the input's start passes the test, all blocks are raw, and no line is too long.
typedef bool binary_test_fn(struct span start);
void line_source_allow_binary(struct line_source *source, binary_test_fn *is_binary);

// Refills `block` with what has arrived, waiting only until there is one whole line.
struct error *line_source_next(struct line_source *source, struct line_block *block);
// The block that comes next, to tell what kind of input this is. Blank lines do not tell, so it
// waits for more after those.
struct error *line_source_peek(struct line_source *source, const struct line_block **block);
// From any thread: ends a wait for input with an error.
void line_source_interrupt(struct line_source *source);

static inline void line_block_deinit(struct line_block *block)
{
	buffer_deinit(&block->bytes);
}
