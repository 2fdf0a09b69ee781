// Numbers to text and back, without stdio or the locale.
#pragma once

#include <stdint.h>

#include "base/bytes.h"
#include "base/span.h"

enum { DECIMAL_DIGITS_MAX = 20, HEX_DIGITS = 16 };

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

// Spreads eight nibbles over eight bytes, and turns them all into digits at once.
static inline uint64_t hex_digits_of(uint32_t value)
{
	uint64_t spread = value;
	spread = (spread | spread << 16) & 0x0000ffff0000ffff;
	spread = (spread | spread << 8) & 0x00ff00ff00ff00ff;
	spread = (spread | spread << 4) & 0x0f0f0f0f0f0f0f0f;
	const uint64_t is_letter = (spread + 0x0606060606060606) >> 4 & 0x0101010101010101;
	return spread + 0x3030303030303030 + is_letter * ('a' - '9' - 1);
}

// Always 16 lower-case digits.
static inline void format_hex(char place[static HEX_DIGITS], uint64_t value)
{
	store_u64(place, hex_digits_of((uint32_t)(value >> 32)), ORDER_BIG);
	store_u64(place + 8, hex_digits_of((uint32_t)value), ORDER_BIG);
}
