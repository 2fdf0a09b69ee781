// Paths in a tree that cannot be trusted.
#pragma once

#include <limits.h>

#include "base/span.h"

struct path {
	char text[PATH_MAX];
};

// Follows `path` as if `root` were the file system's root: neither `..` nor a link leads out of it.
// Gives a path without links, and only to a regular file that is not empty. An empty `root` is this
// machine's own, and NULL holds nothing.
bool path_find_inside(const char *root, struct span path, struct path *found);
