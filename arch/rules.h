// What the architectures' files share. Nothing outside this folder includes it.
#pragma once

#include <regex.h>

#include "arch.h"
#include "base/memory.h"
#include "base/number.h"

// The word at that index, or 0 past the table's end.
static inline uint32_t plt_word(const struct arch_plt_code *code, size_t index,
				enum byte_order order)
{
	return index < code->bytes.size / 4 ? load_u32(code->bytes.data + 4 * index, order) : 0;
}

// NUL for empty text.
static inline char first_byte(struct span text)
{
	return text.size ? text.data[0] : '\0';
}

// Counted from 0 by commas, up to a label; empty if there is none.
struct span operand(const struct instruction *instruction, size_t index);

// Below TRACED_REGISTERS, or -1 for a word that names no register.
typedef int32_t register_number_fn(struct span name);
// Records that the instruction adds `displacement` to `base`, if those are a number (or nothing)
// and a register. Every other register among the operands counts as touched.
void trace_registers(struct instruction *instruction, register_number_fn *number_of,
		     struct span base, struct span displacement);

// Extended regular expressions.
struct error *pattern_compile(regex_t *pattern, const char *source);
bool pattern_matches(const regex_t *pattern, struct span text);
