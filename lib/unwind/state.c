#include "unwind/state.h"

#include "unwind/expression.h"

static void set_register(struct unwind_state *state, uint32_t slot, bool is_known, uint64_t value)
{
	state->values[slot] = state->word_size == 4 ? (uint32_t)value : value;
	state->known = (state->known & ~(UINT64_C(1) << slot)) | (uint64_t)is_known << slot;
}

static void load_register(struct unwind_state *state, uint32_t slot, uint32_t perf_number,
			  register_fn *read, const void *context)
{
	uint64_t value = 0;
	const bool is_known = read(context, perf_number, &value);
	set_register(state, slot, is_known, value);
}

bool unwind_state_load(struct unwind_state *state, register_fn *read, const void *context)
{
	const struct arch_registers *registers = state->registers;
	for (uint32_t i = 0; i < registers->count; i++)
		load_register(state, i, registers->perf_numbers ? registers->perf_numbers[i] : i,
			      read, context);
	if (registers->has_link)
		load_register(state, register_slot(registers, registers->link),
			      registers->perf_link, read, context);
	state->is_caller = false;
	return read(context, registers->perf_pc, &state->pc);
}

static bool find_return_address(const struct unwind_state *state, const struct frame_rule *rule,
				uint64_t frame_address, uint64_t *address)
{
	const struct arch_registers *registers = state->registers;
	if (rule->return_kind == RETURN_ELSEWHERE)
		return evaluate_saved_value(state, rule->return_location, frame_address, address);
	// A frame that has made a call no longer has its own return address there.
	return registers->has_link && !state->is_caller &&
	       unwind_register(state, register_slot(registers, registers->link), address);
}

// In an epilogue a register is already back, while its rule still points below the stack pointer.
static bool is_already_restored(const struct unwind_state *state, struct expression location,
				uint64_t frame_address)
{
	return !state->is_caller && location.count == 2 &&
	       frame_address + location.operations[1].number < state->stack_start;
}

enum step_outcome unwind_step(struct unwind_state *state, const struct frame_rule *rule)
{
	const struct arch_registers *registers = state->registers;
	if (rule->return_kind == RETURN_NOWHERE)
		return STEP_AT_END;
	uint64_t frame_address, return_address;
	if (!evaluate_frame_address(state, rule->frame_address, &frame_address) ||
	    !find_return_address(state, rule, frame_address, &return_address))
		return STEP_IMPOSSIBLE;
	if (!return_address)
		return STEP_AT_END;

	// Every rule reads this frame's registers, so none changes until all are evaluated.
	uint64_t values[REGISTER_SLOTS];
	bool is_known[REGISTER_SLOTS];
	for (size_t i = 0; i < rule->register_count; i++) {
		const struct register_rule *saved = &rule->registers[i];
		values[i] = 0;
		is_known[i] =
			evaluate_saved_value(state, saved->location, frame_address, &values[i]) ||
			(is_already_restored(state, saved->location, frame_address) &&
			 unwind_register(state, saved->slot, &values[i]));
	}
	const uint64_t stack_pointer = state->values[registers->stack_pointer];
	set_register(state, registers->stack_pointer, true, frame_address - registers->frame_bias);
	for (size_t i = 0; i < rule->register_count; i++)
		set_register(state, rule->registers[i].slot, is_known[i], values[i]);

	// A caller's frame lies above; only a leaf can do without one of its own.
	const uint64_t above = state->values[registers->stack_pointer];
	if (above < stack_pointer || (above == stack_pointer && state->is_caller))
		return STEP_IMPOSSIBLE;
	state->pc = return_address & ~registers->return_address_tags;
	state->is_caller = !rule->is_signal_frame;
	return STEP_TAKEN;
}

static bool read_signal_register(const void *context, uint32_t number, uint64_t *value)
{
	const struct unwind_state *state = context;
	const uint64_t saved_at = state->values[state->registers->stack_pointer] +
				  state->registers->signal_registers_at;
	return unwind_memory(state, saved_at + number * state->word_size, value);
}

enum step_outcome unwind_signal_step(struct unwind_state *state)
{
	const struct unwind_state handler = *state;
	const uint32_t slot = state->registers->stack_pointer;
	return unwind_state_load(state, read_signal_register, &handler) &&
			       state->values[slot] > handler.values[slot] ?
		       STEP_TAKEN :
		       STEP_IMPOSSIBLE;
}
