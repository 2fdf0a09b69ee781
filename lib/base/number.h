// Numbers to text and back, without stdio or the locale.
#pragma once

#include <stdint.h>

#include "base/bytes.h"
#include "base/span.h"

enum { DECIMAL_DIGITS_MAX = 20, HEX_DIGITS = 16 };

// An address as a vector: its digits, the same two by two, and its bytes.
typedef uint8_t hex_bytes __attribute__((vector_size(HEX_DIGITS)));
typedef uint16_t hex_pairs __attribute__((vector_size(HEX_DIGITS)));
typedef uint8_t hex_packed __attribute__((vector_size(HEX_DIGITS / 2)));

static inline bool is_digit(char byte)
{
	return byte >= '0' && byte <= '9';
}

// 0 to 15, or -1. Either case.
static inline int32_t hex_digit_value(char byte)
{
	if (is_digit(byte))
		return byte - '0';
	const int32_t letter = (byte | 0x20) - 'a';
	return letter >= 0 && letter < 6 ? letter + 10 : -1;
}

// The whole text must be the number, and the number must fit.
bool parse_decimal(struct span text, uint64_t *value);
// Either case, with or without 0x.
bool parse_hex(struct span text, uint64_t *value);

// Returns how many digits it wrote.
size_t format_decimal(char place[static DECIMAL_DIGITS_MAX], uint64_t value);

// Always 16 lower-case digits, made all at once.
static inline void format_hex(char place[static HEX_DIGITS], uint64_t value)
{
	hex_packed packed;
	store_u64(&packed, value, ORDER_BIG);
	const hex_pairs wide = __builtin_convertvector(packed, hex_pairs);
	const hex_bytes values =
		(hex_bytes)((__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? wide >> 4 | wide << 8 :
									 wide << 4 | wide) &
			    0x0f0f);
	const hex_bytes text = values + '0' + ((hex_bytes)(values > 9) & ('a' - '9' - 1));
	memcpy(place, &text, HEX_DIGITS);
}
