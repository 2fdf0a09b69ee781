// The DWARF expressions of call frame information. Each fails if it needs what was not recorded.
#pragma once

#include <dwarf.h>

#include "unwind/state.h"

bool evaluate_frame_address(const struct unwind_state *state, struct expression expression,
			    uint64_t *address);
// The value that a register had in the caller.
bool evaluate_saved_value(const struct unwind_state *state, struct expression location,
			  uint64_t frame_address, uint64_t *value);

// Nearly every location is an offset from the frame address, which needs no evaluation.
static inline bool is_in_frame(struct expression location, uint64_t frame_address,
			       uint64_t *address)
{
	if (location.count != 2 || location.operations[0].atom != DW_OP_call_frame_cfa ||
	    location.operations[1].atom != DW_OP_plus_uconst)
		return false;
	*address = frame_address + location.operations[1].number;
	return true;
}
