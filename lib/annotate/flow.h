// What an instruction means once its neighbours and its function are known.
#pragma once

#include "annotate/line.h"

// The registers that hold the upper part of an address. All zero at a function's start.
struct flow {
	uint32_t known;
	struct place uppers[TRACED_REGISTERS];
};

// Call for each instruction in turn, with `place` set from its own text and relocation. Returns
// true if it has put an address there that is still to be named.
bool flow_follow(struct flow *flow, struct line *line);

// Sets a direct branch's `target`, and its tail flag.
void flow_set_target(const struct arch *arch, struct span function, struct line *line);
