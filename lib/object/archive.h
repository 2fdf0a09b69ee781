// The members of a static library.
#pragma once

#include "object/object.h"

struct ar_member {
	struct span name, bytes;
};

// A copy goes on from the same place, on any thread.
struct ar_walk {
	struct span bytes, long_names;
	size_t offset;
	bool has_seen_elf, has_seen_other;
};

// The object is an OBJECT_ARCHIVE.
struct ar_walk ar_walk_start(const struct object *object);
// The next member that is an ELF file. At the end its bytes are empty.
struct error *ar_walk_next(struct ar_walk *walk, struct ar_member *member);

// Adds its symbols, with its name as their module.
struct error *ar_member_add_symbols(const struct ar_member *member,
				    const struct symbol_request *request, struct symtab *table);
