#include "resolve/expand.h"

#include "resolve/answers.h"

#define EXPANDED_COLUMNS ANSWER_COLUMNS "\t" SOURCE_COLUMNS "\tinlined"
enum { SOURCE = EXPANDED_COLUMN_COUNT - 3, INLINED = EXPANDED_COLUMN_COUNT - 1 };

// A row's place in the call tree; no parent is 0.
struct link {
	uint64_t frame, parent;
};

void expansion_deinit(struct expansion *expansion)
{
	frame_map_deinit(&expansion->innermost);
}

static struct error *rewrite_if_present(struct table_header *header, const char *name,
					struct buffer *writes, size_t *column)
{
	TRY(table_optional(header, name, column));
	if (*column != NO_COLUMN)
		buffer_printf(writes, "\t%s", name);
	return NULL;
}

struct error *expansion_bind(struct expansion *expansion, struct table_header *header,
			     struct table_plan *plan, struct buffer *writes)
{
	struct span names = SPAN(EXPANDED_COLUMNS);
	buffer_put(writes, names);
	for (size_t i = 0; i < EXPANDED_COLUMN_COUNT; i++)
		expansion->earlier[i] = table_position(header, span_cut(&names, '\t'));

	TRY(rewrite_if_present(header, "samples", writes, &expansion->samples));
	TRY(rewrite_if_present(header, "period", writes, &expansion->period));
	TRY(rewrite_if_present(header, "frame", writes, &expansion->frame));
	if (expansion->frame == NO_COLUMN)
		return NULL;
	plan->single_threaded = true;
	buffer_put_string(writes, "\tparent");
	return table_require(header, "parent", &expansion->parent);
}

// Gives the row `count` new numbers in a row, and says where the first goes.
static struct error *renumber(struct expansion *expansion, const struct table_row *row,
			      size_t count, struct link *first)
{
	*first = (struct link){ 0 };
	if (expansion->frame == NO_COLUMN)
		return NULL;
	struct link old;
	TRY(table_decimal(row, expansion->frame, &old.frame));
	TRY(table_decimal(row, expansion->parent, &old.parent));
	uint32_t parent;
	TRY(frame_map_enter(&expansion->innermost, old.frame, old.parent, &parent));
	const uint32_t before = old.frame == 1 ? 0 : expansion->latest_number;
	if (__builtin_add_overflow(before, count, &expansion->latest_number))
		return error_create("a call tree may have 4,294,967,295 frames");
	*first = (struct link){ before + 1, parent };
	return frame_map_add(&expansion->innermost, old.frame, expansion->latest_number);
}

static void put_rewritten(const struct expansion *expansion, const struct table_row *row,
			  bool keeps_samples, struct link link, struct buffer *out)
{
	const size_t counts[] = { expansion->samples, expansion->period };
	for (size_t i = 0; i < COUNT_OF(counts); i++)
		if (counts[i] != NO_COLUMN)
			table_put_field(out,
					keeps_samples ? table_field(row, counts[i]) : SPAN("0"));
	if (expansion->frame != NO_COLUMN) {
		table_put_decimal(out, link.frame);
		table_put_decimal_if(out, link.parent, link.parent);
	}
}

struct error *expansion_write(struct expansion *expansion, const struct table_row *row,
			      const struct answer *answer, const struct source_frame *frames,
			      size_t count, struct table_writer *writer)
{
	struct link link;
	TRY(renumber(expansion, row, count, &link));
	for (size_t i = 0; i < count; i++, link.parent = link.frame++) {
		struct buffer *out = table_writer_begin(writer, row);
		answer_put(answer, i ? frames[i].function : answer->name, out);
		source_put(&frames[i], out);
		table_put_decimal(out, i > 0);
		// The samples are the innermost function's own.
		put_rewritten(expansion, row, i + 1 == count, link, out);
		TRY(table_writer_end(writer, row));
	}
	return NULL;
}

// Without a source there was nothing to expand, and other files may do better this time.
bool expansion_is_done(const struct expansion *expansion, const struct table_row *row)
{
	const struct span inlined = table_field(row, expansion->earlier[INLINED]);
	return span_is(inlined, "1") ||
	       (inlined.size && table_field(row, expansion->earlier[SOURCE]).size);
}

struct error *expansion_keep(struct expansion *expansion, const struct table_row *row,
			     struct table_writer *writer)
{
	struct link link;
	TRY(renumber(expansion, row, 1, &link));
	struct buffer *out = table_writer_begin(writer, row);
	for (size_t i = 0; i < EXPANDED_COLUMN_COUNT; i++)
		table_put_field(out, table_field(row, expansion->earlier[i]));
	put_rewritten(expansion, row, true, link, out);
	return table_writer_end(writer, row);
}
