// The lines that GNU and LLVM objdump print.
#pragma once

#include <stdint.h>

#include "base/span.h"

enum objdump_line_kind {
	OBJDUMP_OTHER, // blank, source text, or the rest of an instruction's bytes
	OBJDUMP_FILE, // `text` is the format
	OBJDUMP_SECTION, // `text` is its name
	OBJDUMP_SYMBOL, // `text` is its name
	OBJDUMP_INSTRUCTION,
	OBJDUMP_RELOCATION,
};

// `name+0x1c`
struct objdump_label {
	struct span name;
	int64_t offset;
};

struct objdump_line {
	enum objdump_line_kind kind;
	uint64_t address;
	struct span text;
	bool is_llvm;
	// On a line of its own or, with -w, after its instruction. The name is empty for none.
	struct objdump_label relocation;
	uint64_t relocation_address;
};

struct objdump_line objdump_parse_line(struct span text);
struct objdump_label objdump_parse_label(struct span text);
