// Completes the user part of a stack from the objects' call frame information.
#pragma once

#include "archive/archive.h"
#include "samples/frames.h"

// One for each capture. Start it as all zero but for `directory`.
struct unwinder {
	// The archive; NULL for the directory that the capture is in. Opened when first needed.
	const char *directory;
	bool has_archive;
	struct archive archive;
	struct unwind_file **files; // by object number
	size_t file_count, file_capacity;
};

void unwinder_deinit(struct unwinder *unwinder);

// Unwinds the recorded registers and stack bytes. For a sample without them, it mends what the
// architecture's frame-pointer walk gets wrong about the leaf's caller.
struct error *unwinder_complete(struct unwinder *unwinder, struct session *session,
				const struct sample *sample, struct frames *frames);
