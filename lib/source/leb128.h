// DWARF's integers of variable length.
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
