#include "annotate/flow.h"

// A relocated upper part names the whole place. Otherwise the two parts are added.
static bool complete(const struct place *upper, struct line *line)
{
	struct instruction *instruction = &line->instruction;
	instruction->flags &= (uint16_t)~FLAG_INDIRECT;
	if (upper->name.size) {
		line->place = line->place.name.size ? line->place : *upper;
		return false;
	}
	line->place = (struct place){
		.address = upper->address + (uint64_t)(int64_t)instruction->registers.displacement,
		.has_address = true,
	};
	return true;
}

bool flow_follow(struct flow *flow, struct line *line)
{
	const struct instruction *instruction = &line->instruction;
	const struct register_use *use = &instruction->registers;
	if (instruction->flags & TRAIT_UPPER_PART && use->touched) {
		struct place *upper = &flow->uppers[__builtin_ctz(use->touched)];
		*upper = line->place;
		if (!place_is_known(upper))
			upper->address = line->address + (uint64_t)(int64_t)use->displacement;
		flow->known |= use->touched & -use->touched;
		return false;
	}
	if (!flow->known)
		return false;
	const bool needs_name = flow->known & use->base && instruction->kind != KIND_RET &&
				complete(&flow->uppers[__builtin_ctz(use->base)], line);
	// Only the path that falls through is followed, and a callee may change any register.
	flow->known &=
		falls_through(instruction) && instruction->kind != KIND_CALL ? ~use->touched : 0;
	return needs_name;
}

// In the text of an object file, a jump there is labelled with the section.
static bool is_cold_part(struct span name)
{
	return span_ends(name, ".cold") || span_search(name, SPAN(".cold.")) ||
	       span_search(name, SPAN("[clone .cold")) || span_starts(name, ".text.unlikely");
}

// A function and its cold part jump into each other, often without a symbol to show it. So a jump
// to where no function starts is a tail call only if it is taken always, and from a function
// proper.
static bool is_tail_call(struct span function, const struct line *line)
{
	const struct place *target = &line->target;
	if (line->instruction.kind != KIND_JUMP || !target->is_outside ||
	    is_cold_part(target->name))
		return false;
	if (target->name.size && !target->offset)
		return true;
	return !(line->instruction.flags & FLAG_COND) && function.size && !is_cold_part(function);
}

void flow_set_target(const struct arch *arch, struct span function, struct line *line)
{
	if (!is_direct_branch(&line->instruction))
		return;
	struct place *target = &line->target;
	*target = line->place;
	const bool enters = line->instruction.kind == KIND_CALL || target->is_outside;
	const bool is_stub = span_ends(target->name, "@plt");
	if (enters &&
	    target->offset == (is_stub ? arch->plt_entry_offset : arch->local_entry_offset))
		target->offset = 0;
	if (is_tail_call(function, line))
		line->instruction.flags |= FLAG_TAIL;
	// A label reads `name+0x1c` or, before the first symbol, `name-0x1c`.
	const bool is_skipped = enters && target->offset > 0 && arch->skip_functions_char == '+';
	if (is_skipped || target->offset < 0)
		target->name.size = 0;
}
