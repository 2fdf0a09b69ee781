// Paths as text. Nothing here looks at the file system.
#pragma once

#include "base/memory.h"
#include "base/span.h"

// Up to and with the last slash, so that a name can follow it; empty if there is no slash.
static inline struct span path_directory(struct span path)
{
	return span_head(path, path.size - span_base_name(path).size);
}

// The path of `name` in the directory that `path` is in. The caller frees it.
static inline struct error *path_beside(const char *path, const char *name, char **result)
{
	return string_format(result, "%.*s%s", (int)path_directory(span_of(path)).size, path, name);
}

// Without the slashes at its end, unless it is the root.
static inline struct span path_trim_slashes(struct span path)
{
	while (path.size > 1 && span_ends(path, "/"))
		path.size--;
	return path;
}
