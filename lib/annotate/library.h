// The files that rows name, each opened once.
#pragma once

#include "annotate/locate.h"
#include "annotate/options.h"

// Set `options`; the rest starts as zero.
struct library {
	const struct annotate_options *options;
	struct dict files;
	struct buffer key;
};

void library_deinit(struct library *library);
// The file of --object.
struct error *library_open_given(struct library *library, struct locator **locator);
// `locator` is NULL for a file that cannot be used, of which it warns once.
struct error *library_open_listed(struct library *library, struct span path, struct span debug_path,
				  struct locator **locator);
