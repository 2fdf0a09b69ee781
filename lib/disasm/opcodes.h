// libopcodes: from bytes to objdump's text. Nothing else includes its headers.
#pragma once

#include "arch.h"
#include "base/memory.h"

struct opcodes_text {
	struct span text; // printable ASCII; lasts until the next call
	struct span printed_address; // the last one in `text`, if there is any
	uint64_t address;
	size_t size; // 0 if the bytes end before the instruction does
	// No byte outside the instruction was looked at.
	bool is_self_contained;
};

// For one thread. Several may work at once.
struct opcodes;

struct error *opcodes_create(const struct arch_decoder *selection, uint16_t elf_machine,
			     struct opcodes **opcodes);
void opcodes_destroy(struct opcodes *opcodes);
DEFINE_AUTO(opcodes)

// `code` starts at `address`, with an instruction. Decodes the one at `offset`, which those before
// it may shape.
struct opcodes_text opcodes_decode(struct opcodes *opcodes, struct span code, uint64_t address,
				   size_t offset);
