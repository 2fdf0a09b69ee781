#include "unwind/expression.h"

// Compilers, linkers and hand-written assembly use only arithmetic here, and no branches.
enum { DEPTH = 16 };

struct evaluation {
	const struct unwind_state *state;
	uint64_t frame_address;
	uint64_t stack[DEPTH];
	size_t depth;
	bool is_value; // the result is the value, not its address
};

static bool push(struct evaluation *evaluation, uint64_t value)
{
	if (evaluation->depth == DEPTH)
		return false;
	evaluation->stack[evaluation->depth++] = unwind_word(evaluation->state, value);
	return true;
}

static bool pop(struct evaluation *evaluation, uint64_t *value)
{
	if (!evaluation->depth)
		return false;
	*value = evaluation->stack[--evaluation->depth];
	return true;
}

// A PLT's rule reads the pc, which is the register after the general ones where there is no link.
static bool push_register(struct evaluation *evaluation, uint64_t number, uint64_t addend)
{
	const struct unwind_state *state = evaluation->state;
	uint64_t value = state->pc;
	const bool is_pc = !state->registers->has_link && number == state->registers->count;
	return (is_pc || unwind_register(state, register_slot(state->registers, number), &value)) &&
	       push(evaluation, value + addend);
}

static bool apply_binary(struct evaluation *evaluation, uint8_t operation)
{
	uint64_t a, b;
	if (!pop(evaluation, &b) || !pop(evaluation, &a))
		return false;
	switch (operation) {
	case DW_OP_plus:
		return push(evaluation, a + b);
	case DW_OP_minus:
		return push(evaluation, a - b);
	case DW_OP_mul:
		return push(evaluation, a * b);
	case DW_OP_and:
		return push(evaluation, a & b);
	case DW_OP_or:
		return push(evaluation, a | b);
	case DW_OP_shl:
		return b < 64 && push(evaluation, a << b);
	case DW_OP_shr:
		return b < 64 && push(evaluation, a >> b);
	case DW_OP_ge:
		return push(evaluation, (int64_t)a >= (int64_t)b);
	case DW_OP_lt:
		return push(evaluation, (int64_t)a < (int64_t)b);
	default:
		return false;
	}
}

static bool apply(struct evaluation *evaluation, const Dwarf_Op *operation)
{
	uint64_t top;
	switch (operation->atom) {
	case DW_OP_call_frame_cfa:
		return push(evaluation, evaluation->frame_address);
	case DW_OP_plus_uconst:
		return pop(evaluation, &top) && push(evaluation, top + operation->number);
	case DW_OP_bregx:
		return push_register(evaluation, operation->number, operation->number2);
	case DW_OP_breg0 ... DW_OP_breg31:
		return push_register(evaluation, (uint64_t)operation->atom - DW_OP_breg0,
				     operation->number);
	case DW_OP_regx:
		evaluation->is_value = true;
		return push_register(evaluation, operation->number, 0);
	case DW_OP_stack_value:
		evaluation->is_value = true;
		return true;
	case DW_OP_lit0 ... DW_OP_lit31:
		return push(evaluation, (uint64_t)operation->atom - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_consts:
		return push(evaluation, operation->number);
	case DW_OP_deref:
		return pop(evaluation, &top) && unwind_memory(evaluation->state, top, &top) &&
		       push(evaluation, top);
	case DW_OP_dup:
		return pop(evaluation, &top) && push(evaluation, top) && push(evaluation, top);
	case DW_OP_drop:
		return pop(evaluation, &top);
	default:
		return apply_binary(evaluation, operation->atom);
	}
}

static bool evaluate(const struct unwind_state *state, struct expression expression,
		     uint64_t frame_address, uint64_t *result, bool *is_value)
{
	struct evaluation evaluation;
	evaluation.state = state;
	evaluation.frame_address = frame_address;
	evaluation.depth = 0;
	evaluation.is_value = false;
	for (size_t i = 0; i < expression.count; i++)
		if (!apply(&evaluation, &expression.operations[i]))
			return false;
	*is_value = evaluation.is_value;
	return pop(&evaluation, result);
}

bool evaluate_frame_address(const struct unwind_state *state, struct expression expression,
			    uint64_t *address)
{
	const Dwarf_Op *first = expression.operations;
	if (expression.count == 1 && first->atom == DW_OP_bregx &&
	    unwind_register(state, register_slot(state->registers, first->number), address)) {
		*address = unwind_word(state, *address + first->number2);
		return true;
	}
	bool is_value;
	return evaluate(state, expression, 0, address, &is_value);
}

bool evaluate_saved_value(const struct unwind_state *state, struct expression location,
			  uint64_t frame_address, uint64_t *value)
{
	bool is_value;
	return evaluate(state, location, frame_address, value, &is_value) &&
	       (is_value || unwind_memory(state, *value, value));
}
