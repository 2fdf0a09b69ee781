// What relocations say about the places that instructions refer to.
#pragma once

#include "annotate/program.h"
#include "disasm/decoder.h"

// In an object file or a module.
struct relocation {
	uint64_t address;
	struct span name; // empty if the entry cannot be read
	uint64_t value, addend;
	struct span section; // of the symbol; empty if it is undefined
	bool has_addend; // otherwise the instruction holds it
	// A section or a local label, which stands for whatever lies at the addend.
	bool is_anonymous;
	bool is_code;
};

// Fills the regions' relocations and the program's slots.
struct error *relocations_init(struct program *program);

// The first from `address` on, or the end.
const struct relocation *relocations_from(const struct region *region, uint64_t address);
// What the instruction at `address` will refer to once it is linked.
struct place relocation_place(const struct program *program, const struct relocation *relocation,
			      const struct decoded *decoded, uint64_t address);
