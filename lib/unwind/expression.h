// The DWARF expressions of call frame information. Each fails if it needs what was not recorded.
#pragma once

#include "unwind/state.h"

bool evaluate_frame_address(const struct unwind_state *state, struct expression expression,
			    uint64_t *address);
// The value that a register had in the caller.
bool evaluate_saved_value(const struct unwind_state *state, struct expression location,
			  uint64_t frame_address, uint64_t *value);
