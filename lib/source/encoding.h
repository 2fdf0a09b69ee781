// DWARF's integers of variable length, and the units that its sections are made of.
#pragma once

#include "base/cursor.h"

// Bits past the 64th are dropped.
static inline struct error *cursor_leb128(struct cursor *cursor, bool is_signed, uint64_t *value)
{
	uint64_t sum = 0;
	uint32_t bits = 0;
	for (size_t offset = cursor->offset; offset < cursor->bytes.size;) {
		const uint8_t byte = (uint8_t)cursor->bytes.data[offset++];
		if (bits < 64) {
			sum |= (uint64_t)(byte & 0x7f) << bits;
			bits += 7;
		}
		if (byte < 0x80) {
			*value = is_signed && bits < 64 ? (uint64_t)sign_extend(sum, bits) : sum;
			cursor->offset = offset;
			return NULL;
		}
	}
	return error_create("offset %zu: a number is cut short", cursor->offset);
}

static inline struct error *cursor_uleb128(struct cursor *cursor, uint64_t *value)
{
	return cursor_leb128(cursor, false, value);
}

// `width` is 4 or 8.
static inline struct error *cursor_word(struct cursor *cursor, size_t width, uint64_t *value)
{
	struct span bytes;
	TRY(cursor_bytes(cursor, width, &bytes));
	*value = load_word(bytes.data, width, cursor->order);
	return NULL;
}

// Steps over a length and that many bytes. `part` gets those, at the same offsets.
static inline struct error *cursor_part(struct cursor *cursor, size_t width, struct cursor *part)
{
	uint64_t length;
	TRY(cursor_word(cursor, width, &length));
	*part = *cursor;
	TRY(cursor_skip(cursor, length));
	part->bytes.size = cursor->offset;
	return NULL;
}

// The same for a unit, whose length also shows how wide the offsets in it are.
static inline struct error *cursor_unit(struct cursor *cursor, size_t *width, struct cursor *unit)
{
	*width = sizeof(uint32_t);
	if (span_starts(span_skip(cursor->bytes, cursor->offset), "\xff\xff\xff\xff")) {
		cursor->offset += sizeof(uint32_t);
		*width = sizeof(uint64_t);
	}
	return cursor_part(cursor, *width, unit);
}
