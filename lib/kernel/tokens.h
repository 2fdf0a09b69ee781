// The token table and its index: the part of the kallsyms tables that stands out in any image.
#pragma once

#include "kernel/kallsyms_format.h"

struct kallsyms_tokens {
	// Offsets in the image.
	size_t table, table_size, index;
	enum byte_order order;
	struct span texts[KALLSYMS_TOKENS];
};

// Finds the next ones. `position` starts at 0, and keeps the place between calls.
bool kallsyms_next_tokens(struct span image, size_t *position, struct kallsyms_tokens *tokens);

bool is_all_zero(struct span bytes);
