// Annotates what objdump printed.
#pragma once

#include "annotate/options.h"
#include "table/lines.h"

// Whether an input that starts so is objdump's text.
bool is_objdump_text(struct span start);

// Streams to standard output.
struct error *annotate_text(struct line_source *source, const struct annotate_options *options);
