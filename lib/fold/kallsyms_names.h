// The kallsyms tables that hold and order the names.
#pragma once

#include "base/sort.h"
#include "fold/kallsyms_input.h"
#include "fold/tokens.h"

// An all-zero one is empty.
struct kallsyms_names {
	struct token_set tokens;
	struct buffer stream;
	uint32_t *markers;
	size_t marker_count;
	struct sort_item
		*by_name; // the values are symbols' numbers; NULL if the layout has no seqs
};

struct error *kallsyms_names_init(struct kallsyms_names *names, const struct kallsyms_input *input,
				  const struct kallsyms_layout *layout);
void kallsyms_names_deinit(struct kallsyms_names *names);
