#include "tally/call_tree.h"

#include "stacks/frame_map.h"
#include "stacks/write.h"
#include "tally/counts.h"

struct call_tree_reader {
	const struct call_tree_options *options;
	struct stack_tree *tree;
	struct count_columns counts;
	struct label_columns labels;
	size_t event, comm, cut, frame, parent;
	struct frame_map frames; // to merged nodes
	// For each combination of places, the tree's label for a text.
	struct dict known_labels[(FOLDED_MAY_START_LINE | FOLDED_MAY_END_LINE) + 1];
	struct buffer bracketed, harmless;
};

static void call_tree_reader_deinit(struct call_tree_reader *reader)
{
	frame_map_deinit(&reader->frames);
	for (size_t i = 0; i < COUNT_OF(reader->known_labels); i++)
		dict_deinit(&reader->known_labels[i]);
	buffer_deinit(&reader->bracketed);
	buffer_deinit(&reader->harmless);
}

static struct error *descend(struct call_tree_reader *reader, struct span text, uint32_t places,
			     uint32_t *node)
{
	if (*node == STACK_ROOT)
		places |= FOLDED_MAY_START_LINE;
	struct dict *known = &reader->known_labels[places];
	uint32_t entry;
	bool added;
	TRY(dict_add(known, text, &entry, &added));
	uint32_t *label = dict_value(known, entry);
	if (added) {
		const struct span harmless = folded_label(text, places, &reader->harmless);
		TRY(buffer_check(&reader->harmless));
		TRY(dict_add(&reader->tree->labels, harmless, label, NULL));
	}
	return stack_tree_child(reader->tree, *node, *label, node);
}

// The frames that stand above a stack's outermost function.
static struct error *begin_stack(struct call_tree_reader *reader, const struct table_row *row,
				 uint32_t *node)
{
	*node = STACK_ROOT;
	if (reader->comm != NO_COLUMN) {
		const struct span comm = span_trim(table_text(row, reader->comm));
		TRY(descend(reader, comm.size ? comm : SPAN("[unknown]"), 0, node));
	}
	uint64_t is_cut;
	TRY(table_decimal(row, reader->cut, &is_cut));
	return is_cut ? descend(reader, SPAN(CUT_LABEL), 0, node) : NULL;
}

static struct error *place_row(struct call_tree_reader *reader, const struct table_row *row,
			       uint32_t *node)
{
	uint64_t frame, parent;
	TRY(table_decimal(row, reader->frame, &frame));
	TRY(table_decimal(row, reader->parent, &parent));
	if (!frame && reader->frame != NO_COLUMN)
		return error_create("frame: must be 1 or more");
	TRY(frame_map_enter(&reader->frames, frame, parent, node));
	if (!parent)
		TRY(begin_stack(reader, row, node));
	TRY(descend(reader, label_read(&reader->labels, row, &reader->bracketed),
		    FOLDED_MAY_END_LINE, node));
	return frame ? frame_map_add(&reader->frames, frame, *node) : NULL;
}

static struct error *add_row(void *context, const struct table_row *row)
{
	struct call_tree_reader *reader = context;
	uint32_t node = STACK_ROOT;
	TRY(place_row(reader, row, &node));

	struct counts counts;
	TRY(counts_read(&reader->counts, row, &counts));
	if (counts_are_zero(counts))
		return NULL;
	bool chosen;
	TRY(event_choice_test(reader->options->events, table_text(row, reader->event), &chosen));
	const uint64_t weight = reader->options->weigh_by_samples ? counts.samples : counts.period;
	return chosen ? stack_tree_weigh(reader->tree, node, weight, 0) : NULL;
}

static struct error *bind_columns(struct call_tree_reader *reader, struct table_header *header)
{
	TRY(count_columns_bind(&reader->counts, header));
	TRY(label_columns_bind(&reader->labels, header));
	TRY((reader->options->events->name ? table_require : table_optional)(header, "event",
									     &reader->event));
	TRY(table_optional(header, "comm", &reader->comm));
	TRY(table_optional(header, "cut", &reader->cut));
	TRY(table_optional(header, "frame", &reader->frame));
	TRY(table_optional(header, "parent", &reader->parent));
	if (reader->frame == NO_COLUMN && reader->parent == NO_COLUMN)
		return NULL;
	TRY(table_require(header, "frame", &reader->frame));
	return table_require(header, "parent", &reader->parent);
}

struct error *call_tree_read(const struct call_tree_options *options, struct table_reader *table,
			     struct stack_tree *tree)
{
	struct table_header *header = table_reader_header(table);
	if (!header->count)
		return NULL;
	CLEANUP(call_tree_reader_deinit)
	struct call_tree_reader reader = {
		.options = options,
		.tree = tree,
		.counts.warn = options->warn,
	};
	for (size_t i = 0; i < COUNT_OF(reader.known_labels); i++)
		reader.known_labels[i] = DICT_OF(uint32_t);
	TRY(bind_columns(&reader, header));
	TRY(table_reader_each(table, add_row, &reader));
	TRY(buffer_check(&reader.bracketed));
	return event_choice_check(options->events, true);
}
