// Where each of a binding's files goes in a pack.
#pragma once

#include "pack/staging.h"
#include "resolve/binding.h"

struct pack {
	struct staging staging;
	const struct archive *archive; // that the files came from
	bool symbols_only;
	struct buffer manifest;
	size_t numbered; // members so far whose names had to be made up
};

void pack_deinit(struct pack *pack);

// A program, library, vdso, JIT map or module. Lists it in the manifest, found or not.
struct error *pack_add_object(struct pack *pack, const struct binding *binding);
// The kernel's table, and its image if the binding has one.
struct error *pack_add_kernel(struct pack *pack, const struct binding *binding);
