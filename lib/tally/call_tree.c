#include "tally/call_tree.h"

#include <inttypes.h>

#include "stacks/write.h"
#include "tally/counts.h"

// Which merged node each frame of the current tree became. Frames are numbered from 1 without gaps,
// unless some were filtered out.
struct frame_map {
	uint32_t *consecutive;
	size_t count, capacity;
	struct dict others;
};

struct call_tree_reader {
	const struct call_tree_options *options;
	struct stack_tree *tree;
	struct count_columns counts;
	struct label_columns labels;
	size_t event, comm, cut, frame, parent;
	struct frame_map frames;
	// For each combination of places, the tree's label for a text.
	struct dict known_labels[(FOLDED_MAY_START_LINE | FOLDED_MAY_END_LINE) + 1];
	struct buffer bracketed, harmless;
};

static void call_tree_reader_deinit(struct call_tree_reader *reader)
{
	free(reader->frames.consecutive);
	dict_deinit(&reader->frames.others);
	for (size_t i = 0; i < COUNT_OF(reader->known_labels); i++)
		dict_deinit(&reader->known_labels[i]);
	buffer_deinit(&reader->bracketed);
	buffer_deinit(&reader->harmless);
}

// STACK_ROOT if the frame is unknown.
static uint32_t frame_map_find(const struct frame_map *map, uint64_t frame)
{
	if (frame - 1 < map->count)
		return map->consecutive[frame - 1];
	const uint32_t entry = dict_find(&map->others, SPAN_OF_VALUE(frame));
	return entry == DICT_ABSENT ? STACK_ROOT : *(uint32_t *)dict_value(&map->others, entry);
}

static struct error *frame_map_add(struct frame_map *map, uint64_t frame, uint32_t node)
{
	if (frame == map->count + 1 && !map->others.count) {
		TRY(GROW(map->consecutive, map->capacity, map->count + 1));
		map->consecutive[map->count++] = node;
		return NULL;
	}
	if (frame_map_find(map, frame) != STACK_ROOT)
		return error_create("frame %" PRIu64 " comes twice in one tree", frame);
	uint32_t entry;
	TRY(dict_add(&map->others, SPAN_OF_VALUE(frame), &entry, NULL));
	*(uint32_t *)dict_value(&map->others, entry) = node;
	return NULL;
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
	if (frame == 1) {
		reader->frames.count = 0;
		dict_deinit(&reader->frames.others);
	}

	if (!parent)
		TRY(begin_stack(reader, row, node));
	else if ((*node = frame_map_find(&reader->frames, parent)) == STACK_ROOT)
		return error_create("unknown parent %" PRIu64
				    "; parents come before their children, "
				    "so do not sort a call tree or drop its rows",
				    parent);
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
		.frames.others = DICT_OF(uint32_t),
	};
	for (size_t i = 0; i < COUNT_OF(reader.known_labels); i++)
		reader.known_labels[i] = DICT_OF(uint32_t);
	TRY(bind_columns(&reader, header));
	TRY(table_reader_each(table, add_row, &reader));
	TRY(buffer_check(&reader.bracketed));
	return event_choice_check(options->events, true);
}
