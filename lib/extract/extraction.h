// The rows of one file, or of one member of an archive.
#pragma once

#include "extract/select.h"
#include "object/archive.h"

// An all-zero one is empty.
struct extraction {
	struct object *object, *debug;
	struct symtab table;
	// Its `rows` are NULL if there is nothing to write, not even a header.
	struct selection selection;
};

void extraction_deinit(struct extraction *extraction);

// Whether the file is to be listed a member at a time.
bool has_members(const struct object *object, const struct extract_options *options);

// Reads `extraction->object`, which is at `path`. Rows before damage are selected all the same.
struct error *extraction_read(struct extraction *extraction, const char *path,
			      const struct extract_options *options);
struct error *extraction_read_member(struct extraction *extraction, const struct object *archive,
				     const struct ar_member *member,
				     const struct extract_options *options);
