#include "annotate/format.h"

#include "table/escape.h"

static void put_text(struct buffer *out, const struct line *line, struct span text)
{
	if (line->is_plain)
		buffer_put(out, text);
	else
		escape(out, text);
}

static void put_hex(struct buffer *out, uint64_t value)
{
	buffer_put(out, SPAN("0x"));
	buffer_put_hex(out, value);
}

void format_label(struct buffer *out, const struct place *place)
{
	if (!place->name.size)
		return;
	escape(out, place->name);
	if (!place->offset)
		return;
	buffer_put_byte(out, place->offset < 0 ? '-' : '+');
	put_hex(out, place->offset < 0 ? -(uint64_t)place->offset : (uint64_t)place->offset);
}

void format_mnemonic(struct buffer *out, const struct line *line)
{
	put_text(out, line, line->instruction.mnemonic);
}

void format_operands(struct buffer *out, const struct line *line)
{
	const struct place *place = &line->place;
	put_text(out, line, line->instruction.operands);
	if (!line->ends_in_place)
		return;
	if (!place->name.size) {
		put_hex(out, place->address);
		return;
	}
	if (place->has_address) {
		buffer_put_hex(out, place->address);
		buffer_put_byte(out, ' ');
	}
	buffer_put_byte(out, '<');
	format_label(out, place);
	buffer_put_byte(out, '>');
}

void format_comment(struct buffer *out, const struct line *line)
{
	const struct place *place = &line->place;
	const bool is_partial = line->instruction.flags & TRAIT_UPPER_PART && !place->name.size;
	if (!place_is_known(place) || is_partial || is_direct_branch(&line->instruction))
		put_text(out, line, line->instruction.comment);
	else if (place->name.size)
		format_label(out, place);
	else
		put_hex(out, place->address);
}
