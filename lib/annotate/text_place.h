// Finds in objdump's text the place that an instruction refers to.
#pragma once

#include "annotate/line.h"
#include "disasm/objdump.h"

// The place that the instruction's own text gives.
struct place text_place(const struct arch *arch, const struct line *line, bool is_llvm);

// Replaces it by a relocation's. `section` is the one being read.
void text_place_relocate(const struct arch *arch, struct objdump_label symbol, uint64_t address,
			 struct span section, struct line *line);
