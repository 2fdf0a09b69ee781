#include "table/lines.h"

#include <inttypes.h>
#include <sys/eventfd.h>

#include "base/file.h"
#include "table/stream.h"

// With the output it becomes, a block of this size stays in a core's own cache.
enum { BLOCK_SIZE = 128 << 10 };

struct line_source {
	const char *const *paths; // those not yet opened
	int stop_fd;

	struct stream *stream; // NULL between files
	const char *file;
	uint64_t handed_out; // bytes of this file
	struct buffer partial_line;

	struct line_block peeked;
	bool has_peeked;

	binary_test_fn *is_binary; // NULL once the first block is out
	bool is_raw;
};

struct error *line_source_create(const char *const *paths, struct line_source **source)
{
	AUTO(line_source) *created = NULL;
	TRY(ALLOCATE(created, 1));
	created->paths = file_operands(paths);
	created->stop_fd = eventfd(0, EFD_CLOEXEC);
	if (created->stop_fd < 0)
		return error_errno("eventfd");
	*source = TAKE(created);
	return NULL;
}

void line_source_destroy(struct line_source *source)
{
	stream_release(&source->stream);
	close_indirect(&source->stop_fd);
	buffer_deinit(&source->partial_line);
	line_block_deinit(&source->peeked);
	free(source);
}

void line_source_allow_binary(struct line_source *source, binary_test_fn *is_binary)
{
	source->is_binary = is_binary;
}

void line_source_interrupt(struct line_source *source)
{
	eventfd_write(source->stop_fd, 1);
}

static struct error *check_first_line(const struct line_source *source, struct span bytes)
{
	if (bytes.size <= LINE_LIMIT || span_find(span_head(bytes, LINE_LIMIT + 1), '\n'))
		return NULL;
	return error_create("offset %" PRIu64 ": a line is longer than the limit of %d MiB",
			    source->handed_out, LINE_LIMIT >> 20);
}

// Adds to the block; nothing only if the file has ended.
static struct error *read_lines(struct line_source *source, struct line_block *block)
{
	struct buffer *bytes = &block->bytes;
	const size_t start = bytes->size;
	buffer_put(bytes, buffer_span(&source->partial_line));
	source->partial_line.size = 0;
	for (;;) {
		char *place = buffer_reserve(bytes, BLOCK_SIZE + LINE_BLOCK_PADDING + 1);
		TRY(buffer_check(bytes));
		size_t got;
		TRY(stream_read(source->stream, place, BLOCK_SIZE, &got));
		if (!got)
			break;
		bytes->size += got;
		source->is_raw |= source->is_binary && source->is_binary(buffer_span(bytes));
		if (source->is_raw)
			return NULL;
		TRY(check_first_line(source, span_skip(buffer_span(bytes), start)));
		const char *newline = memrchr(place, '\n', got);
		if (newline) {
			buffer_put(&source->partial_line, span_between(newline + 1, place + got));
			bytes->size -= source->partial_line.size;
			return buffer_check(&source->partial_line);
		}
	}
	stream_destroy(TAKE(source->stream));
	block->newline_added = bytes->size > start;
	if (block->newline_added)
		buffer_put_byte(bytes, '\n');
	return NULL;
}

static struct error *extend_block(struct line_source *source, struct line_block *block)
{
	const size_t size_before = block->bytes.size;
	TRY(error_wrap(read_lines(source, block), "%s", source->file));
	if (block->bytes.size)
		source->is_binary = NULL;
	source->handed_out += block->bytes.size - size_before;
	memset(block->bytes.data + block->bytes.size, ' ', LINE_BLOCK_PADDING);
	return NULL;
}

struct error *line_source_next(struct line_source *source, struct line_block *block)
{
	if (source->has_peeked) {
		line_block_deinit(block);
		*block = source->peeked;
		source->peeked = (struct line_block){ 0 };
		source->has_peeked = false;
		return NULL;
	}
	block->bytes.size = 0;
	block->newline_added = false;
	while (!block->bytes.size && (source->stream || *source->paths)) {
		if (!source->stream) {
			source->file = file_display_name(*source->paths);
			source->handed_out = 0;
			TRY(stream_create(*source->paths++, source->stop_fd, &source->stream));
		}
		block->file = source->file;
		block->starts_file = source->handed_out == 0;
		TRY(extend_block(source, block));
		block->is_raw = source->is_raw;
	}
	return NULL;
}

static bool are_blank(struct span lines)
{
	while (lines.size)
		if (span_trim(span_line(&lines)).size)
			return false;
	return true;
}

struct error *line_source_peek(struct line_source *source, const struct line_block **block)
{
	if (!source->has_peeked)
		TRY(line_source_next(source, &source->peeked));
	source->has_peeked = true;
	const struct buffer *bytes = &source->peeked.bytes;
	for (size_t blank = 0; source->stream && bytes->size < BLOCK_SIZE &&
			       are_blank(span_skip(buffer_span(bytes), blank));) {
		blank = bytes->size;
		TRY(extend_block(source, &source->peeked));
	}
	*block = &source->peeked;
	return NULL;
}
