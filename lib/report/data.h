// A report's tables, carried in the page as text for report.js to lay out. Each is a <template>,
// in which markup is inert and, being escaped, cannot arise.
#pragma once

#include "base/buffer.h"

void data_put_text(struct buffer *out, const char *id, struct span text);
// Checks the table, and carries it in its clean form. `out` spills to standard output.
struct error *data_put_table(struct buffer *out, const char *id, const char *path);
struct error *data_put_file(struct buffer *out, const char *id, const char *path);
// The instructions of each event's hottest functions, as `code-N` for row N (from 0) of functions.
struct error *data_put_code(struct buffer *out, const char *functions_path,
			    const char *instructions_path);
