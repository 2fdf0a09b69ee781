// Paths as text. Nothing here looks at the file system.
#pragma once

#include "base/span.h"

// Up to and with the last slash, so that a name can follow it; empty if there is no slash.
static inline struct span path_directory(struct span path)
{
	return span_head(path, path.size - span_base_name(path).size);
}

// Without the slashes at its end, unless it is the root.
static inline struct span path_trim_slashes(struct span path)
{
	while (path.size > 1 && span_ends(path, "/"))
		path.size--;
	return path;
}
