// From whatever the user names to a capture and the directory with its symbols.
#pragma once

#include "unpack/tar.h"

struct archive_layout {
	char *capture;
	char *directory; // NULL for a capture that comes alone
};

void archive_layout_deinit(struct archive_layout *layout);

// `path` is a capture, a directory or a tar. Tars are unpacked into `scratch`, which is made then.
struct error *archive_layout_find(const char *path, const char *scratch,
				  struct unpack_budget *budget, struct archive_layout *layout);
