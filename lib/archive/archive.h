// The trees in which files are looked for: an archive's directory, and this machine.
#pragma once

#include "archive/manifest.h"
#include "archive/paths.h"
#include "base/memory.h"

// Each is a `root` for path_find_inside(), or NULL if there is none.
struct archive {
	char *directory;
	char *root; // its files at their recorded paths
	char *cache; // perf's own, of this user on this machine
	struct manifest manifest;
};

// `directory` may be NULL. A pack of a later format is an error.
struct error *archive_init(struct archive *archive, const char *directory);
void archive_deinit(struct archive *archive);

// `member` of the entry for this id (hex) in a .build-id tree of perf's.
bool find_by_build_id(const char *tree, struct span build_id, const char *member,
		      struct path *found);
