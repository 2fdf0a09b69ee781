// What is known of a thread in one frame, and the step to its caller's.
#pragma once

#include "unwind/rules.h"

struct unwind_state {
	const struct arch_registers *registers;
	uint64_t pc;
	// The pc is where to return to, so the instruction that belongs to this frame is before it.
	bool is_caller;
	// How many of the frames just left shared this one's stack pointer.
	uint32_t frameless_count;
	uint64_t values[REGISTER_SLOTS];
	uint64_t known; // a bit for each slot

	// The only memory there is: a copy of the stack's top.
	struct span stack;
	uint64_t stack_start;
	size_t word_size;
	enum byte_order order;
};

// Gives a register by perf's number for it, or false.
typedef bool register_fn(const void *context, uint32_t number, uint64_t *value);

// Replaces the pc and all registers. False if the pc is not among them.
bool unwind_state_load(struct unwind_state *state, register_fn *read, const void *context);

enum step_outcome { STEP_TAKEN, STEP_AT_END, STEP_IMPOSSIBLE };

enum step_outcome unwind_step(struct unwind_state *state, const struct frame_rule *rule);
enum step_outcome unwind_signal_step(struct unwind_state *state,
				     const struct arch_trampoline *trampoline);
// Out of a leaf that nothing describes, whose return address is known to be in the link register.
enum step_outcome unwind_leaf_step(struct unwind_state *state);
// The return address that the link register holds, or 0.
uint64_t unwind_link(const struct unwind_state *state);
// Whether the stack itself says that this frame is the outermost.
bool unwind_chain_ends(const struct unwind_state *state);

static inline uint64_t unwind_word(const struct unwind_state *state, uint64_t value)
{
	return state->word_size == 4 ? (uint32_t)value : value;
}

static inline bool unwind_register(const struct unwind_state *state, uint32_t slot, uint64_t *value)
{
	if (slot >= REGISTER_SLOTS || !(state->known >> slot & 1))
		return false;
	*value = state->values[slot];
	return true;
}

static inline bool unwind_memory(const struct unwind_state *state, uint64_t address,
				 uint64_t *value)
{
	const uint64_t offset = unwind_word(state, address) - state->stack_start;
	if (offset > state->stack.size || state->stack.size - offset < state->word_size)
		return false;
	*value = load_word(state->stack.data + offset, state->word_size, state->order);
	return true;
}
