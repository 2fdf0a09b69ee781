// `perf archive` puts a capture's symbols beside it, in a tar named after it: its companion.
#pragma once

#include "base/file.h"

#define COMPANION_SUFFIX ".tar.bz2"

// The capture whose companion `path` is, or NULL. With --threads, that is a directory.
static inline struct error *companion_find_capture(const char *path, char **capture)
{
	*capture = NULL;
	struct span stem = span_of(path);
	if (!span_eat_suffix(&stem, COMPANION_SUFFIX))
		return NULL;
	AUTO_FREE char *beside = NULL;
	AUTO_FREE char *header = NULL;
	TRY(string_format(&beside, "%.*s", (int)stem.size, stem.data));
	TRY(string_format(&header, "%s/data", beside));
	if (file_is_regular(beside) || file_is_regular(header))
		*capture = TAKE(beside);
	return NULL;
}
