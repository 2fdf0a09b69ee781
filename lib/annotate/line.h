// An annotated instruction, and the function that it belongs to.
#pragma once

#include "arch.h"

// Where a branch goes, or what an instruction refers to.
struct place {
	struct span name; // empty if unknown
	int64_t offset; // from the name
	uint64_t address;
	bool has_address;
	bool is_outside; // of the instruction's function
};

static inline bool place_is_known(const struct place *place)
{
	return place->has_address || place->name.size;
}

struct line {
	uint64_t address;
	struct instruction instruction;
	struct place place;
	struct place target; // `place` as a branch's target: known only for a direct branch
	// The operands lack their last, which is `place`.
	bool ends_in_place;
	// The instruction's text needs no escapes.
	bool is_plain;
	uint64_t samples, period;
	struct span source; // empty if unknown
	uint32_t source_line; // 0 if unknown
};

// What is printed once for a function, or on each of its lines.
struct heading {
	struct span name; // empty for code that no symbol covers
	uint64_t start;
	// The input row that named it, if one did.
	struct span row;
	uint64_t samples, period;
};
