// An answer as the fields of a row.
#pragma once

#include "base/buffer.h"
#include "resolve/binding.h"

#define ANSWER_COLUMNS "addr\tname\tstart\tsize\toffset\tsection\tfile\tstatus\tdebug_file"
#define SOURCE_COLUMNS "source\tline"

// `name` is the answer's own, or that of a function inlined there.
void answer_put(const struct answer *answer, struct span name, struct buffer *out);
void source_put(const struct source_frame *source, struct buffer *out);
