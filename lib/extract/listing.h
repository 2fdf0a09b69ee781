// The rows of one file, or of one member of an archive.
#pragma once

#include "extract/select.h"
#include "object/archive.h"

// An all-zero one is empty.
struct listing {
	struct object *object, *debug;
	struct symtab table;
	// Its `rows` are NULL if there is nothing to write, not even a header.
	struct selection selection;
};

void listing_deinit(struct listing *listing);

// Whether the file is to be listed a member at a time.
bool has_members(const struct object *object, const struct extract_options *options);

// Reads `listing->object`, which is at `path`. Rows before damage are selected all the same.
struct error *listing_read(struct listing *listing, const char *path,
			   const struct extract_options *options);
struct error *listing_read_member(struct listing *listing, const struct object *archive,
				  const struct ar_member *member,
				  const struct extract_options *options);
