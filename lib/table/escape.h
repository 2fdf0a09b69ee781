// How any bytes become a field and back: \t \n \r \\, and \xNN for other control bytes, for bytes
// that are not UTF-8, and for a leading quote.
#pragma once

#include "base/buffer.h"

// The size of the well-formed UTF-8 character that `text` starts with, or 0.
size_t utf8_character_size(struct span text);

bool needs_escape(struct span text);
void escape(struct buffer *out, struct span text);
// `place` has room for field.size bytes. A backslash that starts no escape stands for itself.
struct span unescape(struct span field, char *place);
