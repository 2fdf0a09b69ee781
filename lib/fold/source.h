// Users' text within generated C or assembler.
#pragma once

#include "base/buffer.h"

// The inside of a string literal that C and the assembler both read as exactly these bytes.
void source_put_literal(struct buffer *out, struct span bytes);
// The same text, but safe within a comment.
void source_put_comment(struct buffer *out, struct span bytes);
// Copies `text`, with `prefix` for each @.
void source_put_template(struct buffer *out, const char *text, const char *prefix);
