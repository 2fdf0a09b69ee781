#include "stacks/write.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/output.h"
#include "table/escape.h"

// Readers take `leaf 12 34` for a stack with two weights. Returns that space, or NULL.
static const char *space_before_final_number(struct span text)
{
	size_t start = text.size;
	while (start && (is_digit(text.data[start - 1]) || text.data[start - 1] == '.'))
		start--;
	const bool found = start && start < text.size && text.data[start - 1] == ' ' &&
			   is_digit(text.data[start]);
	return found ? text.data + start - 1 : NULL;
}

struct span folded_label(struct span text, uint32_t places, struct buffer *scratch)
{
	const char *space = places & FOLDED_MAY_END_LINE ? space_before_final_number(text) : NULL;
	const bool is_comment = places & FOLDED_MAY_START_LINE && span_starts(text, "#");
	if (!space && !is_comment && !span_find(text, ';') && !needs_escape(text))
		return text;

	scratch->size = 0;
	if (is_comment)
		buffer_put_byte(scratch, '_');
	while (text.size) {
		const char first = text.data[0];
		const struct span character = span_head(text, MAX(utf8_character_size(text), 1));
		if (first == ';')
			buffer_put_byte(scratch, ':');
		else if (text.data == space)
			buffer_put_byte(scratch, '_');
		else if (first == '\\' || first == '"')
			buffer_put_byte(scratch, first);
		else
			escape(scratch, character);
		text = span_skip(text, character.size);
	}
	return buffer_span(scratch);
}

struct error *folded_write(struct stack_tree *tree)
{
	TRY(stack_tree_sort(tree));
	// `path` is the latest node's frames, each followed by a semicolon.
	CLEANUP(buffer_deinit) struct buffer path = { 0 };
	CLEANUP(buffer_deinit) struct buffer out = { 0 };
	AUTO_FREE size_t *path_size_at_depth = NULL;
	TRY(ALLOCATE(path_size_at_depth, tree->node_count));

	for (struct stack_walk walk = { 0 }; stack_walk_next(&walk, tree);) {
		path.size = path_size_at_depth[walk.depth - 1];
		buffer_put(&path, stack_tree_label(tree, walk.node));
		buffer_put_byte(&path, ';');
		TRY(buffer_check(&path));
		path_size_at_depth[walk.depth] = path.size;

		const uint64_t weight = stack_tree_node(tree, walk.node)->weight;
		if (!weight)
			continue;
		buffer_put(&out, span_head(buffer_span(&path), path.size - 1));
		buffer_put_byte(&out, ' ');
		buffer_put_decimal(&out, weight);
		buffer_put_byte(&out, '\n');
		TRY(output_spill(&out));
	}
	return output_flush(&out);
}
