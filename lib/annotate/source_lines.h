// The source line of each instruction of one program, for any number of threads.
#pragma once

#include "annotate/line.h"
#include "archive/debug.h"

struct source_lines;

// `debug` is the separate debug file that a row names, or NULL to look for one. Damaged DWARF is
// warned of once and gives no lines, since the instructions are still right.
struct error *source_lines_create(const struct object *object, const char *path,
				  const struct object *debug, const char *debug_path,
				  const struct archive *archive, warning_fn *warn,
				  struct source_lines **lines);
void source_lines_destroy(struct source_lines *lines);
DEFINE_AUTO(source_lines)

// `frames` is the calling thread's room to work in.
void source_lines_fill(struct source_lines *lines, struct span section,
		       struct source_frames *frames, struct line *line);
