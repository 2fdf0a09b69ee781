// Opens the files that hold code.
#pragma once

#include "annotate/options.h"
#include "annotate/program.h"

// A file that the user named. Errors carry its name; the caller closes the program even then.
struct error *program_open(struct program *program, const char *path,
			   const struct annotate_options *options);
// Files that a row names, which may be anything: only regular ones are opened. `debug` may be
// empty.
struct error *program_open_listed(struct program *program, const char *path, const char *debug,
				  const struct annotate_options *options);
