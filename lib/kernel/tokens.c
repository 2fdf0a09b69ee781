#include "kernel/tokens.h"

#include "base/memory.h"

enum {
	INDEX_SIZE = KALLSYMS_TOKENS * 2,
	// No token is longer than a kernel's longest name.
	TOKEN_LIMIT = 512,
	// The index is a rising sequence, so it is enough to probe one cache line in seven. That
	// also finds a table too small to have the run of digits by which others search.
	PROBE_ENTRIES = 6,
	PROBE_STEP = 448,
};
_Static_assert(PROBE_STEP + PROBE_ENTRIES * 2 + 1 <= INDEX_SIZE, "a probe must fall in the index");

bool is_all_zero(struct span bytes)
{
	for (size_t i = 0; i < bytes.size; i++)
		if (bytes.data[i])
			return false;
	return true;
}

// Whether the entry after the one at `place` is a token further.
static bool rises(const char *place, enum byte_order order)
{
	return (uint32_t)(load_u16(place + 2, order) - load_u16(place, order) - 1) <= TOKEN_LIMIT;
}

static bool rises_for(const char *place, size_t entries, enum byte_order order)
{
	for (size_t i = 0; i + 1 < entries; i++)
		if (!rises(place + 2 * i, order))
			return false;
	return true;
}

static bool read_texts(struct span image, struct kallsyms_tokens *tokens)
{
	struct span rest = span_skip(span_head(image, tokens->index), tokens->table);
	bool has_letter = false;
	for (size_t code = 0; code < KALLSYMS_TOKENS; code++) {
		const size_t offset =
			load_u16(image.data + tokens->index + 2 * code, tokens->order);
		if (rest.data != image.data + tokens->table + offset || !span_find(rest, '\0'))
			return false;
		const struct span text = tokens->texts[code] = span_cut(&rest, '\0');
		if (text.size == 1 && (uint8_t)text.data[0] != code)
			return false;
		has_letter |= text.size == 1;
	}
	tokens->table_size = tokens->index - tokens->table - rest.size;
	return has_letter && rest.size < KALLSYMS_ALIGNMENT_MAX && is_all_zero(rest);
}

// The last token's length and the padding are unknown, and what precedes the table can be anything.
static bool find_table(struct span image, struct kallsyms_tokens *tokens)
{
	const size_t last = load_u16(image.data + tokens->index + INDEX_SIZE - 2, tokens->order);
	for (size_t tail = 1; tail <= TOKEN_LIMIT + KALLSYMS_ALIGNMENT_MAX; tail++) {
		if (last + tail > tokens->index)
			return false;
		tokens->table = tokens->index - tail - last;
		if (!image.data[tokens->table + last - 1] && read_texts(image, tokens))
			return true;
	}
	return false;
}

static bool probe(struct span image, size_t place, enum byte_order order,
		  struct kallsyms_tokens *tokens)
{
	if (!rises_for(image.data + place, PROBE_ENTRIES, order))
		return false;
	const size_t lowest = place - MIN(place, (size_t)PROBE_STEP);
	while (place >= lowest + 2 && rises(image.data + place - 2, order))
		place -= 2;
	if (load_u16(image.data + place, order) || image.size - place < INDEX_SIZE ||
	    !rises_for(image.data + place, KALLSYMS_TOKENS, order))
		return false;
	tokens->index = place;
	tokens->order = order;
	return find_table(image, tokens);
}

bool kallsyms_next_tokens(struct span image, size_t *position, struct kallsyms_tokens *tokens)
{
	while (*position + PROBE_ENTRIES * 2 < image.size) {
		const size_t place = *position;
		*position += PROBE_STEP;
		// An unknown header may put the image at an odd offset.
		for (size_t odd = 0; odd < 2; odd++)
			if (probe(image, place + odd, ORDER_LITTLE, tokens) ||
			    probe(image, place + odd, ORDER_BIG, tokens))
				return true;
	}
	return false;
}
