#include "flame/markup.h"

#include "base/memory.h"
#include "table/escape.h"

static const char *const entities[128] = {
	['<'] = "&lt;", ['>'] = "&gt;", ['&'] = "&amp;", ['"'] = "&quot;", ['\''] = "&#39;",
};

// The size of the first character if it stands for itself, else 0.
static size_t literal_size(struct span text)
{
	const uint8_t byte = (uint8_t)text.data[0];
	if (byte < 0x80)
		return !entities[byte] &&
		       (byte >= ' ' ? byte != 0x7f : byte == '\t' || byte == '\n');
	const bool is_noncharacter =
		span_starts(text, "\xef\xbf\xbe") || span_starts(text, "\xef\xbf\xbf");
	return is_noncharacter ? 0 : utf8_character_size(text);
}

void markup_put_text(struct buffer *out, struct span text)
{
	while (text.size) {
		size_t size = 0;
		for (size_t step = 1; step && size < text.size; size += step)
			step = literal_size(span_between(text.data + size, span_end(text)));
		buffer_put(out, span_head(text, size));
		if (size == text.size)
			return;

		const uint8_t byte = (uint8_t)text.data[size];
		if (byte < COUNT_OF(entities) && entities[byte]) {
			buffer_put_string(out, entities[byte]);
		} else {
			buffer_put_string(out, "\\x");
			buffer_put_hex_bytes(out, SPAN_OF_VALUE(byte));
		}
		text = span_skip(text, size + 1);
	}
}
