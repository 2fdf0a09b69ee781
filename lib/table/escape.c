#include "table/escape.h"

#include "base/number.h"
#include "base/scan.h"

enum { DELETE = 0x7f };

static const char named_bytes[] = "\t\n\r\\";
static const char their_letters[] = "tnr\\";

size_t utf8_character_size(struct span text)
{
	const uint8_t *bytes = (const uint8_t *)text.data;
	if (bytes[0] < 0x80)
		return 1;
	const size_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
	if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || text.size < size)
		return 0;
	uint32_t code = bytes[0] & (0x7fU >> size);
	for (size_t i = 1; i < size; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (bytes[i] & 0x3fU);
	}
	static const uint32_t smallest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
	return code < smallest[size] || code > 0x10ffff || is_surrogate ? 0 : size;
}

static bool is_plain(char byte)
{
	return (int8_t)byte >= ' ' && byte != '\\' && byte != DELETE;
}

static bool all_plain(scan_bytes bytes)
{
	return !scan_mask(scan_is_unprintable(bytes) | (bytes == '\\'));
}

// The last load overlaps the one before it, so that nothing past the text is read.
static bool is_plain_ascii(struct span text)
{
	if (text.size >= SCAN_WIDTH) {
		for (size_t i = 0; i + SCAN_WIDTH < text.size; i += SCAN_WIDTH)
			if (!all_plain(scan_load(text.data + i)))
				return false;
		return all_plain(scan_load(span_end(text) - SCAN_WIDTH));
	}
	if (text.size >= SCAN_WIDTH / 2) {
		char halves[SCAN_WIDTH];
		memcpy(halves, text.data, SCAN_WIDTH / 2);
		memcpy(halves + SCAN_WIDTH / 2, span_end(text) - SCAN_WIDTH / 2, SCAN_WIDTH / 2);
		return all_plain(scan_load(halves));
	}
	for (size_t i = 0; i < text.size; i++)
		if (!is_plain(text.data[i]))
			return false;
	return true;
}

// How many bytes at the start of `text` stand for themselves.
static size_t literal_size(struct span text)
{
	if (is_plain_ascii(text))
		return text.size;
	size_t size = 0;
	for (size_t step = 1; step && size < text.size; size += step)
		step = (int8_t)text.data[size] < 0 ? utf8_character_size(span_skip(text, size)) :
						     is_plain(text.data[size]);
	return size;
}

bool needs_escape(struct span text)
{
	return span_starts(text, "\"") || literal_size(text) < text.size;
}

static void escape_byte(struct buffer *out, char byte)
{
	const char *named = memchr(named_bytes, byte, sizeof(named_bytes) - 1);
	buffer_put_byte(out, '\\');
	if (named) {
		buffer_put_byte(out, their_letters[named - named_bytes]);
	} else {
		buffer_put_byte(out, 'x');
		buffer_put_hex_bytes(out, SPAN_OF_VALUE(byte));
	}
}

__attribute__((noinline)) static void escape_piecewise(struct buffer *out, struct span text)
{
	if (span_eat(&text, "\""))
		escape_byte(out, '"');
	for (;;) {
		const size_t size = literal_size(text);
		buffer_put(out, span_head(text, size));
		if (size == text.size)
			return;
		escape_byte(out, text.data[size]);
		text = span_skip(text, size + 1);
	}
}

void escape(struct buffer *out, struct span text)
{
	if (span_starts(text, "\"") || !is_plain_ascii(text))
		escape_piecewise(out, text);
	else
		buffer_put(out, text);
}

// `rest` follows a backslash.
static char take_escaped_byte(struct span *rest)
{
	const char *letter =
		rest->size ? memchr(their_letters, rest->data[0], sizeof(their_letters) - 1) : NULL;
	if (letter) {
		*rest = span_skip(*rest, 1);
		return named_bytes[letter - their_letters];
	}
	if (rest->size < 3 || rest->data[0] != 'x')
		return '\\';
	const int32_t high = hex_digit_value(rest->data[1]), low = hex_digit_value(rest->data[2]);
	if (high < 0 || low < 0)
		return '\\';
	*rest = span_skip(*rest, 3);
	return (char)(high << 4 | low);
}

struct span unescape(struct span field, char *place)
{
	size_t size = 0;
	while (field.size) {
		char byte = field.data[0];
		field = span_skip(field, 1);
		if (byte == '\\')
			byte = take_escaped_byte(&field);
		place[size++] = byte;
	}
	return (struct span){ place, size };
}
