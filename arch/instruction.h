// An instruction as text, and the rules that say what it does. Part of arch.h.
#pragma once

#include <stdint.h>

#include "base/span.h"

enum instruction_kind { KIND_OTHER, KIND_CALL, KIND_JUMP, KIND_RET, KIND_NOP, KIND_MOV, KIND_DATA };

enum instruction_flag {
	FLAG_COND = 1 << 0,
	FLAG_INDIRECT = 1 << 1,
	FLAG_TAIL = 1 << 2,
	FLAG_LOCK = 1 << 3,

	// Traits are for the code that decodes and follows instructions; users do not see them.

	// A word that stands before the mnemonic proper. It stays set if nothing follows.
	TRAIT_PREFIX = 1 << 4,
	// Its target does not move with it.
	TRAIT_ABSOLUTE = 1 << 5,
	// It puts the upper part of an address in a register.
	TRAIT_UPPER_PART = 1 << 6,
	// It adds to the link register, or it returns to where that points.
	TRAIT_ADDS_TO_LINK = 1 << 7,
	TRAIT_FOLLOWS_LINK = 1 << 8,
};

enum { TRACED_REGISTERS = 32 };

// Each mask has a bit for each register.
struct register_use {
	uint32_t touched; // may change; for an upper part, exactly the register that gets it
	uint32_t base; // the one to which `displacement` is added, if any
	int32_t displacement; // for an upper part that prints no address, from the instruction
};

struct instruction {
	struct span mnemonic; // with its prefixes
	struct span operands;
	struct span comment; // without its marker
	struct register_use registers;
	uint16_t flags;
	uint8_t kind;
	uint8_t literal_size; // how many bytes it loads from the address that it prints
	uint8_t shaped_count; // how many of the next instructions read differently because of it
};

struct arch_rule {
	// Words with a space between them. {a|b} stands for each of a and b, and a final * for any
	// ending.
	const char *mnemonics;
	enum instruction_kind kind;
	uint16_t flags;
	// Optional: corrects the kind and flags by the operands.
	void (*refine)(const void *state, struct instruction *instruction);
};

static inline bool is_branch(const struct instruction *instruction)
{
	return instruction->kind == KIND_CALL || instruction->kind == KIND_JUMP;
}

static inline bool is_direct_branch(const struct instruction *instruction)
{
	return is_branch(instruction) && !(instruction->flags & FLAG_INDIRECT);
}

static inline bool falls_through(const struct instruction *instruction)
{
	const enum instruction_kind kind = instruction->kind;
	return kind != KIND_DATA &&
	       (instruction->flags & FLAG_COND || (kind != KIND_JUMP && kind != KIND_RET));
}

// A compiler may borrow the link register for a jump through a table. Call for each instruction in
// turn.
static inline void tell_jump_from_return(struct instruction *instruction, uint16_t *latest_flags)
{
	if (*latest_flags & TRAIT_ADDS_TO_LINK && instruction->flags & TRAIT_FOLLOWS_LINK) {
		instruction->kind = KIND_JUMP;
		instruction->flags |= FLAG_INDIRECT;
	}
	*latest_flags = instruction->flags;
}

// What precedes the label in `1c4 <name+0x4>`: all of `text` if it has none.
struct span without_label(struct span text);
// What follows the last comma, up to a label.
struct span last_operand(const struct instruction *instruction);
// Decimal, or hex after 0x; a negative number wraps.
bool parse_number(struct span text, uint64_t *value);
