#include "fold/source.h"

enum { ESCAPE_SIZE = 4 };

// A question mark could start a trigraph.
static bool is_special(uint8_t byte)
{
	return (byte < ' ') | (byte > '~') | (byte == '"') | (byte == '\\') | (byte == '?');
}

// Always three octal digits, so that a digit may follow. Compressed names mix both kinds of byte
// at random, so this chooses without branching.
static char *put_byte(char *place, uint8_t byte, bool escaped)
{
	place[0] = (char)(byte ^ ((byte ^ '\\') & -(int32_t)escaped));
	place[1] = (char)('0' + (byte >> 6));
	place[2] = (char)('0' + (byte >> 3 & 7));
	place[3] = (char)('0' + (byte & 7));
	return place + 1 + (ESCAPE_SIZE - 1) * escaped;
}

void source_put_literal(struct buffer *out, struct span bytes)
{
	char *place = buffer_reserve(out, bytes.size * ESCAPE_SIZE);
	if (!place)
		return;
	for (size_t i = 0; i < bytes.size; i++)
		place = put_byte(place, (uint8_t)bytes.data[i], is_special((uint8_t)bytes.data[i]));
	out->size = (size_t)(place - out->data);
}

// With no slash, a comment can neither end nor open another.
void source_put_comment(struct buffer *out, struct span bytes)
{
	const bool has_star = span_find(bytes, '*');
	for (const char *slash; has_star && (slash = span_find(bytes, '/'));) {
		source_put_literal(out, span_between(bytes.data, slash));
		buffer_put_string(out, "\\057");
		bytes = span_between(slash + 1, span_end(bytes));
	}
	source_put_literal(out, bytes);
}

void source_put_template(struct buffer *out, const char *text, const char *prefix)
{
	for (; *text; text++) {
		if (*text == '@')
			buffer_put_string(out, prefix);
		else
			buffer_put_byte(out, *text);
	}
}
