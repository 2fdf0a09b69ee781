#include "annotate/pretty.h"

#include <inttypes.h>
#include <stdio.h>

#include "annotate/format.h"
#include "base/memory.h"
#include "base/sort.h"
#include "table/escape.h"

enum { LANES = 6, ARROW_LINES_MAX = 400, MNEMONIC_WIDTH = 8 };

#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define PLAIN "\033[m"

struct pretty_line {
	uint64_t address, target, weight;
	size_t text_start, text_end;
	bool jumps, is_shown, is_target;
	// A bit for each lane in which an arrow goes on upward, goes on downward, and turns here.
	uint8_t upward, downward, turning;
};

void pretty_page_deinit(struct pretty_page *page)
{
	free(page->lines);
	buffer_deinit(&page->text);
}

static struct span field_named(const struct heading *heading, const struct table_header *input,
			       const char *name)
{
	const size_t column = table_position(input, span_of(name));
	struct span rest = column == NO_COLUMN ? SPAN("") : heading->row;
	for (size_t i = 0; i < column && rest.size; i++)
		span_cut(&rest, '\t');
	return span_cut(&rest, '\t');
}

// The page's text starts with its title.
void pretty_begin(struct pretty_page *page, const struct heading *heading,
		  const struct table_header *input)
{
	struct buffer *title = &page->text;
	page->count = title->size = 0;
	page->samples = heading->samples;
	page->period = heading->period;

	buffer_put(title, field_named(heading, input, "demangled"));
	if (!title->size)
		escape(title, heading->name.size ? heading->name : SPAN("[no symbol]"));
	static const char *const details[] = { "object", "event", "capture" };
	for (size_t i = 0; i < COUNT_OF(details); i++) {
		const struct span detail = field_named(heading, input, details[i]);
		buffer_put_string(title, detail.size ? "  " : "");
		buffer_put(title, detail);
	}
	if (heading->samples)
		buffer_printf(title, "  %" PRIu64 " sample%s", heading->samples,
			      heading->samples == 1 ? "" : "s");
}

static void put_instruction(struct buffer *text, const struct line *line)
{
	const size_t start = text->size;
	format_mnemonic(text, line);
	const size_t width = text->size - start;
	if (line->instruction.operands.size || line->ends_in_place)
		buffer_put(text,
			   span_skip(SPAN("        "), MIN(width, (size_t)MNEMONIC_WIDTH - 1)));
	format_operands(text, line);

	const size_t before_comment = text->size;
	buffer_put(text, SPAN("  ; "));
	const size_t comment_start = text->size;
	if (!line->ends_in_place)
		format_comment(text, line);
	if (text->size == comment_start && !line->ends_in_place &&
	    !span_ends(line->instruction.operands, ">"))
		format_label(text, &line->target);
	if (text->size == comment_start)
		text->size = before_comment;
	if (line->source_line) {
		buffer_put(text, SPAN("  ["));
		escape(text, span_base_name(line->source));
		buffer_put_byte(text, ':');
		buffer_put_decimal(text, line->source_line);
		buffer_put_byte(text, ']');
	}
}

struct error *pretty_add(struct pretty_page *page, const struct line *line)
{
	TRY(GROW(page->lines, page->capacity, page->count + 1));
	const size_t text_start = page->text.size;
	put_instruction(&page->text, line);
	page->lines[page->count++] = (struct pretty_line){
		.address = line->address,
		.target = line->target.address,
		.jumps = line->instruction.kind == KIND_JUMP && line->target.has_address &&
			 !line->target.is_outside,
		.weight = page->period ? line->period : line->samples,
		.text_start = text_start,
		.text_end = page->text.size,
	};
	return buffer_check(&page->text);
}

static uint64_t total_weight(const struct pretty_page *page)
{
	return page->period ? page->period : page->samples;
}

// A sweep in each direction, which counts the lines since the last sample.
static void choose_lines(struct pretty_page *page, uint64_t context)
{
	for (int direction = 0; direction < 2; direction++) {
		uint64_t distance = 0;
		bool has_sample = false;
		for (size_t i = 0; i < page->count; i++) {
			struct pretty_line *line =
				&page->lines[direction ? page->count - 1 - i : i];
			distance = line->weight ? 0 : distance + 1;
			has_sample |= line->weight != 0;
			line->is_shown |=
				!total_weight(page) || (has_sample && distance <= context);
		}
	}
}

static int compare_address(const void *address, const void *line)
{
	return COMPARE(*(const uint64_t *)address, ((const struct pretty_line *)line)->address);
}

static struct pretty_line *target_of(const struct pretty_page *page, const struct pretty_line *line)
{
	if (!line->jumps)
		return NULL;
	return bsearch(&line->target, page->lines, page->count, sizeof(*line), compare_address);
}

// Takes the innermost lane that is free all the way, if there is one.
static void draw_arrow(struct pretty_line *source, struct pretty_line *target)
{
	struct pretty_line *top = MIN(source, target), *bottom = MAX(source, target);
	uint32_t taken = 0;
	for (const struct pretty_line *line = top; line <= bottom; line++)
		taken |= line->upward | line->downward;
	const uint8_t lane = (uint8_t)(~taken & (taken + 1) & ((1u << LANES) - 1));
	for (struct pretty_line *line = top; line < bottom; line++) {
		line[0].downward |= lane;
		line[1].upward |= lane;
	}
	source->turning |= lane;
	target->turning |= lane;
	target->is_target |= lane != 0;
}

// Short arrows come first, so that nested loops nest.
static struct error *draw_arrows(struct pretty_page *page)
{
	AUTO_FREE struct sort_item *arrows = NULL;
	TRY(ALLOCATE(arrows, page->count));
	size_t count = 0;
	for (size_t i = 0; i < page->count; i++) {
		const struct pretty_line *source = &page->lines[i];
		struct pretty_line *target = source->is_shown ? target_of(page, source) : NULL;
		const uint64_t length = target ? (uint64_t)labs(target - source) : 0;
		if (length && length <= ARROW_LINES_MAX && target->is_shown)
			arrows[count++] = (struct sort_item){ length, i };
	}
	TRY(sort_by_key(arrows, count));
	for (size_t i = 0; i < count; i++)
		draw_arrow(&page->lines[arrows[i].value],
			   target_of(page, &page->lines[arrows[i].value]));
	return NULL;
}

static void put_lanes(const struct pretty_line *line, uint32_t lanes, struct buffer *out)
{
	bool has_turned = false;
	for (uint32_t lane = 1u << LANES; (lane >>= 1);) {
		if (!(lanes & lane))
			continue;
		if (line->turning & lane)
			buffer_put_string(out, line->downward & lane ? (has_turned ? "┬" : "┌") :
								       (has_turned ? "┴" : "└"));
		else if (line->upward & lane)
			buffer_put_string(out, has_turned ? "┼" : "│");
		else
			buffer_put_string(out, has_turned ? "─" : " ");
		has_turned |= (line->turning & lane) != 0;
	}
	if (lanes)
		buffer_put_string(out, line->is_target ? "> " : has_turned ? "─ " : "  ");
}

static void put_painted(const struct pretty_style *style, const char *colour, struct span text,
			struct buffer *out)
{
	const bool is_painted = style->has_colour && colour;
	buffer_put_string(out, is_painted ? colour : "");
	buffer_put(out, text);
	buffer_put_string(out, is_painted ? PLAIN "\n" : "\n");
}

static void put_margin(const struct pretty_page *page, double share, const struct pretty_line *line,
		       struct buffer *out)
{
	if (line && line->weight)
		buffer_printf(out, "%6.2f%%", share);
	else if (total_weight(page))
		buffer_put_string(out, "       ");
	const int width = 16 - __builtin_clzll(page->lines[page->count - 1].address | 1) / 4;
	if (line)
		buffer_printf(out, "  %*" PRIx64 "  ", width, line->address);
	else
		buffer_printf(out, "  %*s  ", width, "");
}

static void put_line(const struct pretty_page *page, const struct pretty_style *style,
		     const struct pretty_line *line, uint32_t lanes, struct buffer *out)
{
	const double share =
		line->weight ? 100.0 * (double)line->weight / (double)total_weight(page) : 0;
	put_margin(page, share, line, out);
	put_lanes(line, lanes, out);
	put_painted(
		style,
		share >= 5   ? RED :
		share >= 0.5 ? GREEN :
			       NULL,
		span_between(page->text.data + line->text_start, page->text.data + line->text_end),
		out);
}

// Returns the first line after the stretch.
static size_t put_elided(const struct pretty_page *page, const struct pretty_style *style,
			 size_t first, uint32_t lanes, struct buffer *out)
{
	size_t limit = first;
	while (limit < page->count && !page->lines[limit].is_shown)
		limit++;
	put_margin(page, 0, NULL, out);
	put_lanes(&page->lines[first], lanes, out);
	char text[64];
	snprintf(text, sizeof(text), "... %zu without samples", limit - first);
	put_painted(style, FAINT, span_of(text), out);
	return limit;
}

struct error *pretty_end(struct pretty_page *page, const struct pretty_style *style,
			 struct buffer *out)
{
	if (!page->count)
		return NULL;
	choose_lines(page, style->context);
	TRY(draw_arrows(page));
	uint32_t lanes = 0;
	for (size_t i = 0; i < page->count; i++)
		lanes |= page->lines[i].turning;

	put_painted(style, BOLD, span_head(buffer_span(&page->text), page->lines[0].text_start),
		    out);
	for (size_t i = 0; i < page->count;) {
		if (page->lines[i].is_shown)
			put_line(page, style, &page->lines[i++], lanes, out);
		else
			i = put_elided(page, style, i, lanes, out);
	}
	buffer_put_byte(out, '\n');
	page->count = 0;
	return NULL;
}
