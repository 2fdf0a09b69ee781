// The escaped text of a line's parts, for the table and for people alike.
#pragma once

#include "annotate/line.h"
#include "base/buffer.h"

void format_mnemonic(struct buffer *out, const struct line *line);
void format_operands(struct buffer *out, const struct line *line);
// What the instruction refers to, if it is no direct branch; otherwise objdump's remark.
void format_comment(struct buffer *out, const struct line *line);
// `name+0x1c`, or nothing for a place without a name.
void format_label(struct buffer *out, const struct place *place);
