#include "stacks/read.h"

#include <inttypes.h>

#include "base/number.h"
#include "stacks/stable_name.h"
#include "table/lines.h"

struct known_frame {
	size_t end; // in the stack's text
	uint32_t node;
};

struct folded_reader {
	struct folded_options options;
	struct stack_tree *tree;

	// Sorted stacks share most frames with the one before, which saves looking those up.
	struct buffer previous;
	struct known_frame *frames;
	size_t depth, capacity;

	// A name may end in a number, so lines with two are held until one turns up that has not.
	bool may_compare;
	struct buffer held_lines;
};

static void folded_reader_deinit(struct folded_reader *reader)
{
	buffer_deinit(&reader->previous);
	buffer_deinit(&reader->held_lines);
	free(reader->frames);
}

static size_t shared_prefix_size(struct span a, struct span b)
{
	const size_t limit = MIN(a.size, b.size), word = sizeof(uint64_t);
	size_t size = 0;
	while (size + word <= limit && memcmp(a.data + size, b.data + size, word) == 0)
		size += word;
	while (size < limit && a.data[size] == b.data[size])
		size++;
	return size;
}

static struct error *find_leaf(struct folded_reader *reader, struct span stack, uint32_t *node)
{
	const size_t shared = shared_prefix_size(stack, buffer_span(&reader->previous));
	while (reader->depth && reader->frames[reader->depth - 1].end >= shared)
		reader->depth--;
	reader->previous.size = shared;
	buffer_put(&reader->previous, span_skip(stack, shared));
	TRY(buffer_check(&reader->previous));

	struct span rest = stack;
	*node = STACK_ROOT;
	if (reader->depth) {
		rest = span_skip(stack, reader->frames[reader->depth - 1].end + 1);
		*node = reader->frames[reader->depth - 1].node;
	}
	while (rest.size) {
		const struct span label = span_cut(&rest, ';');
		uint32_t entry;
		TRY(dict_add(&reader->tree->labels,
			     reader->options.side == FOLDED_ALONE ? label : stable_name(label),
			     &entry, NULL));
		TRY(stack_tree_child(reader->tree, *node, entry, node));
		TRY(GROW(reader->frames, reader->capacity, reader->depth + 1));
		reader->frames[reader->depth++] =
			(struct known_frame){ (size_t)(span_end(label) - stack.data), *node };
	}
	return NULL;
}

// Takes the number off the end of a trimmed line, if something comes before it.
static bool take_weight(struct span *line, uint64_t *weight)
{
	size_t start = line->size;
	while (start && is_digit(line->data[start - 1]))
		start--;
	if (!start || !is_blank(line->data[start - 1]) ||
	    !parse_decimal(span_skip(*line, start), weight))
		return false;
	*line = span_trim(span_head(*line, start));
	return true;
}

static struct error *add_stack(struct folded_reader *reader, struct span stack, uint64_t weight,
			       uint64_t weight_before)
{
	const char *root_end = reader->options.drops_root ? span_find(stack, ';') : NULL;
	if (root_end && root_end + 1 < span_end(stack))
		stack = span_between(root_end + 1, span_end(stack));
	uint32_t node;
	TRY(find_leaf(reader, stack, &node));
	return stack_tree_weigh(reader->tree, node, weight, weight_before);
}

static struct error *add_held_lines(struct folded_reader *reader, bool as_comparison)
{
	reader->may_compare = false;
	TRY(buffer_check(&reader->held_lines));
	for (struct span rest = buffer_span(&reader->held_lines); rest.size;) {
		struct span line = span_cut(&rest, '\n');
		uint64_t weight = 0, weight_before = 0;
		take_weight(&line, &weight);
		if (as_comparison)
			take_weight(&line, &weight_before);
		TRY(add_stack(reader, line, weight, weight_before));
	}
	return NULL;
}

static struct error *explain_bad_line(struct span line)
{
	if (span_find(line, '\0'))
		return error_create("this is binary data or UTF-16, not folded stacks in UTF-8");
	return error_create(
		"expected 'frame;frame WEIGHT', with a whole number of at most 64 bits, "
		"as sym-tally --folded writes; found '%.*s'",
		SPAN_SHOWN(line));
}

static struct error *add_line(struct folded_reader *reader, struct span line)
{
	if (!line.size || span_starts(line, "# "))
		return NULL;
	if (span_find(line, '\r'))
		return error_create("lines end in CR alone; save them with LF or CRLF");
	struct span stack = line;
	uint64_t weight;
	if (!take_weight(&stack, &weight))
		return span_starts(line, "#") ? NULL : explain_bad_line(line);

	if (reader->may_compare) {
		struct span shorter = stack;
		uint64_t other_weight;
		if (take_weight(&shorter, &other_weight)) {
			buffer_put(&reader->held_lines, line);
			buffer_put_byte(&reader->held_lines, '\n');
			return NULL;
		}
		TRY(add_held_lines(reader, false));
	}
	return reader->options.side == FOLDED_BEFORE ? add_stack(reader, stack, 0, weight) :
						       add_stack(reader, stack, weight, 0);
}

struct error *folded_read(const char *const *paths, struct folded_options options,
			  struct stack_tree *tree)
{
	CLEANUP(folded_reader_deinit)
	struct folded_reader reader = {
		.options = options,
		.tree = tree,
		.may_compare = options.side == FOLDED_ALONE,
	};
	AUTO(line_source) *source = NULL;
	TRY(line_source_create(paths, &source));
	CLEANUP(line_block_deinit) struct line_block block = { 0 };
	for (uint64_t line_number = 0;;) {
		TRY(line_source_next(source, &block));
		if (!block.bytes.size)
			break;
		if (block.starts_file)
			line_number = 0;
		for (struct span rest = buffer_span(&block.bytes); rest.size;) {
			line_number++;
			TRY(error_wrap(add_line(&reader, span_trim(span_line(&rest))),
				       "%s:%" PRIu64, block.file, line_number));
		}
	}
	return reader.may_compare ? add_held_lines(&reader, true) : NULL;
}
