// Where a kernel's symbols and code may be found.
#pragma once

#include "archive/archive.h"

struct kernel_table_place {
	struct path kallsyms;
	// From the same boot as `kallsyms`; empty if there is none.
	struct path modules, kcore, notes;
	// Known to be the right kernel's, by build id.
	bool is_verified;
	// Saved from a running kernel along with the capture, as opposed to a map that the user
	// found. Without KASLR every build has its anchor at one address, so that alone shows
	// nothing.
	bool is_vouched_for;
	// The running kernel's. Its modules are the recorded ones only if they have not moved.
	bool is_live;
	// Its notes are those of another kernel.
	bool is_mismatch;
};

// What a pack's manifest calls its kernel table.
#define KERNEL_TABLE_IDENTITY (&(const struct identity){ .path = SPAN("kallsyms") })

enum { KERNEL_TABLE_PLACES = 6 };

// The `index`th place to try for the kernel that this code is or came with, if it has a table.
// Reading the running kernel's is slow, so perf's copy comes before it unless `prefers_live`.
bool kernel_table_place(const struct archive *archive, const struct identity *identity,
			bool prefers_live, size_t index, struct kernel_table_place *place);
// The archive's vmlinux or boot image.
bool kernel_image_find(const struct archive *archive, struct span build_id, struct path *found);
