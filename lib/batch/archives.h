// Which archives a batch's operands stand for.
#pragma once

#include <stdbool.h>

#include "base/error.h"

// `is_implied` if it was its companion that was named.
typedef struct error *archive_fn(void *context, const char *path, bool is_implied);

struct archive_search {
	archive_fn *visit;
	void *context;
	// What ends a name in a list: a newline or NUL.
	char terminator;
	// The batch's own directory, which may lie among the archives.
	const char *batch;
};

// An operand is an archive, a directory of archives, or "-" for a list of those on standard input,
// which no operand also means. A path that cannot be read is visited like any other.
struct error *archives_find(const struct archive_search *search, const char *const *operands);
