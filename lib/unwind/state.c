#include "unwind/state.h"

#include "unwind/expression.h"

static void set_register(struct unwind_state *state, uint32_t slot, bool is_known, uint64_t value)
{
	state->values[slot] = unwind_word(state, value);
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
	state->frameless_count = 0;
	return read(context, registers->perf_pc, &state->pc);
}

static bool read_saved(const struct unwind_state *state, struct expression location, uint32_t slot,
		       uint64_t frame_address, uint64_t *value)
{
	uint64_t address;
	if (!is_in_frame(location, frame_address, &address))
		return evaluate_saved_value(state, location, frame_address, value);
	// In an epilogue a register is already back, while its rule points below the stack pointer.
	if (!state->is_caller && unwind_word(state, address) < state->stack_start)
		return unwind_register(state, slot, value);
	return unwind_memory(state, address, value);
}

static bool find_return_address(const struct unwind_state *state, const struct frame_rule *rule,
				uint64_t frame_address, uint64_t *address)
{
	const struct arch_registers *registers = state->registers;
	if (rule->return_kind == RETURN_ELSEWHERE)
		return read_saved(state, rule->return_location, REGISTER_SLOTS, frame_address,
				  address);
	// A frame that has made a call no longer has its own return address there.
	return registers->has_link && !state->is_caller &&
	       unwind_register(state, register_slot(registers, registers->link), address);
}

// A caller's frame lies above. Only a leaf can do without one, and a wrapper around a leaf.
static bool has_risen(struct unwind_state *state, uint64_t from, uint64_t return_address)
{
	const uint64_t to = state->values[state->registers->stack_pointer];
	state->frameless_count = to == from ? state->frameless_count + 1 : 0;
	return to > from ||
	       (to == from && state->frameless_count <= 2 && return_address != state->pc);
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
			read_saved(state, saved->location, saved->slot, frame_address, &values[i]);
	}
	const uint64_t stack_pointer = state->values[registers->stack_pointer];
	set_register(state, registers->stack_pointer, true, frame_address - registers->frame_bias);
	// A stack pointer that was saved where we cannot look still follows from the frame address.
	for (size_t i = 0; i < rule->register_count; i++)
		if (is_known[i] || rule->registers[i].slot != registers->stack_pointer)
			set_register(state, rule->registers[i].slot, is_known[i], values[i]);

	return_address &= ~registers->return_address_tags;
	if (!has_risen(state, stack_pointer, return_address))
		return STEP_IMPOSSIBLE;
	state->pc = return_address;
	state->is_caller = !rule->is_signal_frame;
	return STEP_TAKEN;
}

struct signal_frame {
	struct unwind_state state;
	const struct arch_trampoline *trampoline;
};

static bool read_signal_register(const void *context, uint32_t number, uint64_t *value)
{
	const struct signal_frame *frame = context;
	const struct unwind_state *state = &frame->state;
	const uint64_t offset = number == state->registers->perf_pc ?
					frame->trampoline->pc_at :
					frame->trampoline->registers_at + number * state->word_size;
	return unwind_memory(state, state->values[state->registers->stack_pointer] + offset, value);
}

enum step_outcome unwind_signal_step(struct unwind_state *state,
				     const struct arch_trampoline *trampoline)
{
	const struct signal_frame frame = { *state, trampoline };
	const uint32_t slot = state->registers->stack_pointer;
	uint64_t stack_pointer;
	return unwind_register(state, slot, &stack_pointer) &&
			       unwind_state_load(state, read_signal_register, &frame) &&
			       state->values[slot] > stack_pointer ?
		       STEP_TAKEN :
		       STEP_IMPOSSIBLE;
}

uint64_t unwind_link(const struct unwind_state *state)
{
	const struct arch_registers *registers = state->registers;
	uint64_t link = 0;
	if (registers->has_link)
		unwind_register(state, register_slot(registers, registers->link), &link);
	return link & ~registers->return_address_tags;
}

// A function that makes a frame saves its return address near the frame's start.
static bool has_saved(const struct unwind_state *state, uint64_t return_address)
{
	enum { WORDS_SEARCHED = 32 };
	const uint64_t start = state->values[state->registers->stack_pointer];
	uint64_t word;
	for (size_t i = 0;
	     i < WORDS_SEARCHED && unwind_memory(state, start + i * state->word_size, &word); i++)
		if ((word & ~state->registers->return_address_tags) == return_address)
			return true;
	return false;
}

enum step_outcome unwind_leaf_step(struct unwind_state *state)
{
	state->pc = unwind_link(state);
	state->is_caller = true;
	// With a frame of unknown size, the caller is the last that can be named.
	if (has_saved(state, state->pc))
		state->known = 0;
	return STEP_TAKEN;
}

bool unwind_chain_ends(const struct unwind_state *state)
{
	uint64_t word;
	return state->registers->has_back_chain && state->is_caller &&
	       unwind_register(state, state->registers->stack_pointer, &word) &&
	       unwind_memory(state, word, &word) && !word;
}
