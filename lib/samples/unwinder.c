#include "samples/unwinder.h"

#include "samples/mend.h"
#include "unwind/state.h"

// The largest copy of a stack holds fewer 64-bit words.
enum { DEPTH_LIMIT = 8192 };

static enum step_outcome step(const struct walk *walk, const struct site *site,
			      struct unwind_state *state)
{
	if (site->trampoline)
		return unwind_signal_step(state, site->trampoline);
	if (site->rule)
		return unwind_step(state, site->rule);
	if (site->is_entry_code || unwind_chain_ends(state))
		return STEP_AT_END;
	// Some kernels build their vdso, which is mostly leaves, without call frame information.
	if (site->is_in_known_vdso && !state->is_caller &&
	    leads_elsewhere(walk, site, unwind_link(state)))
		return unwind_leaf_step(state);
	return STEP_IMPOSSIBLE;
}

static bool read_sample_register(const void *context, uint32_t number, uint64_t *value)
{
	return perf_sample_register(context, number, value);
}

static struct error *follow_frames(const struct walk *walk, struct unwind_state *state,
				   struct frames *frames)
{
	enum step_outcome outcome = STEP_TAKEN;
	for (size_t depth = 0; outcome == STEP_TAKEN && depth < DEPTH_LIMIT; depth++) {
		struct site site;
		TRY(find_site(walk, state->pc, state->is_caller, &site));
		if (depth && !site.object)
			break;
		// The kernel makes a handler return to a trampoline's first byte, which follows no
		// call.
		const bool is_signal = site.trampoline || (site.rule && site.rule->is_signal_frame);
		if (depth || walk->sample->recorded.mode != MODE_USER)
			TRY(frames_add(frames, (struct frame){ state->pc, MODE_USER,
							       state->is_caller && !is_signal }));
		outcome = step(walk, &site, state);
	}
	frames->is_cut = outcome != STEP_AT_END;
	return NULL;
}

static struct error *unwind_copy(const struct walk *walk, struct frames *frames)
{
	const struct perf_sample *recorded = &walk->sample->recorded;
	struct unwind_state state = {
		.registers = walk->registers,
		.stack = recorded->user_stack,
		.word_size = recorded->has_64_bit_registers ? 8 : 4,
		.order = recorded->order,
	};
	if (!walk->registers || !unwind_state_load(&state, read_sample_register, recorded) ||
	    !unwind_register(&state, walk->registers->stack_pointer, &state.stack_start)) {
		frames->is_cut = true;
		return NULL;
	}
	const size_t recorded_count = frames_first_user(frames);
	frames->count = MAX(recorded_count, 1);
	return follow_frames(walk, &state, frames);
}

struct error *unwinder_complete(struct unwinder *unwinder, struct session *session,
				const struct sample *sample, struct frames *frames)
{
	const struct perf_sample *recorded = &sample->recorded;
	const struct arch *arch = session->arch;
	struct walk walk = { unwinder, session, sample, arch ? arch->registers64 : NULL };
	if (!(recorded->event->sample_fields & SAMPLE_STACK_USER))
		return walk.registers && arch->leaf_caller != LEAF_CALLER_RIGHT ?
			       mend_chain(&walk, frames) :
			       NULL;
	// A kernel thread has no user part, and a guest's registers are not recorded.
	if (!recorded->user_registers.size || recorded->mode > MODE_USER)
		return NULL;
	if (arch && !recorded->has_64_bit_registers)
		walk.registers = arch->registers32;
	return unwind_copy(&walk, frames);
}
