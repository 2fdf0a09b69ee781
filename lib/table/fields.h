// Writing rows. Each field is followed by a tab, and table_end_row() turns the last into a newline.
#pragma once

#include "base/number.h"
#include "table/escape.h"

// A field that is already escaped, or several with tabs between them.
static inline void table_put_field(struct buffer *out, struct span field)
{
	char *place = buffer_reserve(out, field.size + 1);
	if (!place)
		return;
	copy_bytes(place, field);
	place[field.size] = '\t';
	out->size += field.size + 1;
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

static inline void table_put_decimal(struct buffer *out, uint64_t value)
{
	char *place = buffer_reserve(out, DECIMAL_DIGITS_MAX + 1);
	if (!place)
		return;
	place[0] = (char)('0' + value);
	const size_t size = value < 10 ? 1 : format_decimal(place, value);
	place[size] = '\t';
	out->size += size + 1;
}

static inline void table_put_decimal_if(struct buffer *out, bool is_known, uint64_t value)
{
	if (is_known)
		table_put_decimal(out, value);
	else
		table_put_empty(out);
}

static inline void table_put_address(struct buffer *out, uint64_t address)
{
	char *place = buffer_reserve(out, HEX_DIGITS + 3);
	if (!place)
		return;
	place[0] = '0';
	place[1] = 'x';
	format_hex(place + 2, address);
	place[HEX_DIGITS + 2] = '\t';
	out->size += HEX_DIGITS + 3;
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
