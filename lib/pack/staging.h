// The directory that becomes a pack. Members are named by untrusted paths.
#pragma once

#include "base/dict.h"
#include "base/error.h"

// Set `directory`; the rest starts as zero.
struct staging {
	const char *directory;
	struct dict members;
};

void staging_deinit(struct staging *staging);

// Whether a file can have this name: it has no `.` or `..`, and no other is in its way.
bool staging_has_room(const struct staging *staging, struct span member);
// Both do nothing where there is no room.
struct error *staging_write(struct staging *staging, struct span member, struct span bytes);
struct error *staging_copy(struct staging *staging, struct span member, const char *path);
