// Writing rows. Each field is followed by a tab, and table_end_row() turns the last into a newline.
#pragma once

#include "base/number.h"
#include "table/escape.h"

// The most that a number takes as a field.
enum { NUMBER_FIELD_MAX = DECIMAL_DIGITS_MAX + 1 };

// These write where room is known to be, and return the end. For a row of many short fields, that
// is much quicker than asking a buffer for each.
static inline char *field_text_at(char *place, struct span field)
{
	copy_bytes(place, field);
	place[field.size] = '\t';
	return place + field.size + 1;
}

static inline char *field_decimal_at(char *place, bool is_known, uint64_t value)
{
	*place = (char)('0' + value);
	if (is_known)
		place += value < 10 ? 1 : format_decimal(place, value);
	*place = '\t';
	return place + 1;
}

static inline char *field_address_at(char *place, bool is_known, uint64_t address)
{
	if (is_known) {
		place[0] = '0';
		place[1] = 'x';
		format_hex(place + 2, address);
		place += HEX_DIGITS + 2;
	}
	*place = '\t';
	return place + 1;
}

// A field that is already escaped, or several with tabs between them.
static inline void table_put_field(struct buffer *out, struct span field)
{
	char *place = buffer_reserve(out, field.size + 1);
	if (place)
		buffer_end_at(out, field_text_at(place, field));
}

static inline void table_put_empty(struct buffer *out)
{
	buffer_put_byte(out, '\t');
}

// Any bytes.
static inline void table_put_text(struct buffer *out, struct span text)
{
	escape(out, text);
	table_put_empty(out);
}

static inline void table_put_decimal_if(struct buffer *out, bool is_known, uint64_t value)
{
	char *place = buffer_reserve(out, NUMBER_FIELD_MAX);
	if (place)
		buffer_end_at(out, field_decimal_at(place, is_known, value));
}

static inline void table_put_decimal(struct buffer *out, uint64_t value)
{
	table_put_decimal_if(out, true, value);
}

static inline void table_put_address_if(struct buffer *out, bool is_known, uint64_t address)
{
	char *place = buffer_reserve(out, NUMBER_FIELD_MAX);
	if (place)
		buffer_end_at(out, field_address_at(place, is_known, address));
}

static inline void table_put_address(struct buffer *out, uint64_t address)
{
	table_put_address_if(out, true, address);
}

// Two decimals, as for a percentage: 1234 is 12.34.
static inline void table_put_hundredths(struct buffer *out, int64_t hundredths)
{
	const uint64_t size = hundredths < 0 ? -(uint64_t)hundredths : (uint64_t)hundredths;
	if (hundredths < 0)
		buffer_put_byte(out, '-');
	buffer_put_decimal(out, size / 100);
	buffer_put_string(out, size % 100 < 10 ? ".0" : ".");
	table_put_decimal(out, size % 100);
}

// Empty when the whole is 0.
static inline void table_put_percent(struct buffer *out, uint64_t part, uint64_t whole)
{
	if (whole)
		table_put_hundredths(out, (int64_t)((double)part / (double)whole * 10000 + 0.5));
	else
		table_put_empty(out);
}

static inline void table_end_row(struct buffer *out)
{
	if (out->size)
		out->data[out->size - 1] = '\n';
}
