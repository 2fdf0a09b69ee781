#include "samples/unwinder.h"

#include <dwarf.h>
#include <libgen.h>

#include "archive/debug.h"
#include "unwind/state.h"

// Above what the largest stack copy can hold.
enum { DEPTH_LIMIT = 8192 };

struct unwind_file {
	struct code_file file;
	struct frame_table *table; // NULL if the file is missing
};

struct walk {
	struct unwinder *unwinder;
	struct session *session;
	const struct sample *sample;
	const struct arch_registers *registers;
};

// What there is to know about the code at one address.
struct site {
	bool is_mapped, is_signal_trampoline;
	const struct frame_rule *rule;
};

void unwinder_deinit(struct unwinder *unwinder)
{
	for (size_t i = 0; i < unwinder->file_count; i++) {
		struct unwind_file *file = unwinder->files[i];
		if (file) {
			frame_table_release(&file->table);
			code_file_deinit(&file->file);
		}
		free(file);
	}
	free(unwinder->files);
	archive_deinit(&unwinder->archive);
	*unwinder = (struct unwinder){ .directory = unwinder->directory };
}

static struct error *open_archive(struct unwinder *unwinder, const struct perf_capture *capture)
{
	unwinder->has_archive = true;
	if (unwinder->directory)
		return archive_init(&unwinder->archive, unwinder->directory);
	AUTO_FREE char *path = NULL;
	TRY(string_format(&path, "%s", capture->sources[0].name));
	return archive_init(&unwinder->archive, dirname(path));
}

static struct error *load_file(const struct walk *walk, struct code_object *object,
			       struct unwind_file *file)
{
	struct unwinder *unwinder = walk->unwinder;
	file->file = CODE_FILE_MISSING;
	if (object->recorded.kind == CODE_JIT)
		return NULL;
	if (!unwinder->has_archive)
		TRY(open_archive(unwinder, walk->session->capture));
	TRY(code_objects_describe(&walk->session->objects, object));
	TRY(code_file_locate(&file->file, &unwinder->archive, &object->identity));
	TRY(code_file_find_debug(&file->file, &unwinder->archive,
				 identity_file_path(&object->identity)));
	if (!file->file.object)
		return NULL;
	// An emulator maps programs that its registers say nothing about.
	const struct target target = object_target(file->file.object);
	if (target.arch != walk->session->arch ||
	    walk->registers != (target.is_64 ? target.arch->registers64 : target.arch->registers32))
		return NULL;
	return frame_table_create(file->file.object, file->file.debug, walk->registers,
				  &file->table);
}

static struct error *find_file(const struct walk *walk, struct code_object *object,
			       const struct unwind_file **file)
{
	struct unwinder *unwinder = walk->unwinder;
	TRY(GROW(unwinder->files, unwinder->file_capacity, (size_t)object->number + 1));
	while (unwinder->file_count <= object->number)
		unwinder->files[unwinder->file_count++] = NULL;
	struct unwind_file **slot = &unwinder->files[object->number];
	if (!*slot) {
		TRY(ALLOCATE(*slot, 1));
		TRY(load_file(walk, object, *slot));
	}
	*file = *slot;
	return NULL;
}

static struct place user_place(const struct walk *walk, uint64_t ip)
{
	return machine_place(&walk->session->machine, walk->sample->process, MODE_USER, ip);
}

static struct error *find_site(const struct walk *walk, uint64_t ip, bool is_caller,
			       struct site *site)
{
	const struct place place = user_place(walk, ip);
	*site = (struct site){ .is_mapped = place.object != NULL };
	if (!place.object)
		return NULL;
	const struct unwind_file *file;
	TRY(find_file(walk, place.object, &file));
	uint64_t address;
	if (!file->table ||
	    !code_file_address_of_offset(&file->file, place.file_offset - is_caller, &address))
		return NULL;
	const struct span signal_code = walk->registers->signal_code;
	if (signal_code.size && place.object->recorded.kind == CODE_VDSO) {
		const struct span code =
			object_code(file->file.object, SPAN(""), address + is_caller);
		site->is_signal_trampoline =
			span_equal(span_head(code, signal_code.size), signal_code);
	}
	return frame_table_find(file->table, address, &site->rule);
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
		if (depth && !site.is_mapped)
			break;
		// The kernel makes a handler return to a trampoline's first byte, which follows no
		// call.
		const bool is_signal =
			site.is_signal_trampoline || (site.rule && site.rule->is_signal_frame);
		if (depth || walk->sample->recorded.mode != MODE_USER)
			TRY(frames_add(frames, (struct frame){ state->pc, MODE_USER,
							       state->is_caller && !is_signal }));
		outcome = site.is_signal_trampoline ? unwind_signal_step(state) :
			  site.rule                 ? unwind_step(state, site.rule) :
						      STEP_IMPOSSIBLE;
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

// A stale link register points into the leaf itself, so one that points into another object is
// good.
static bool link_is_caller(const struct walk *walk, const struct frame_rule *rule, uint64_t ip,
			   uint64_t link)
{
	if (rule)
		return rule->return_kind == RETURN_IN_LINK && link;
	const struct code_object *object = user_place(walk, link).object;
	return object && object != user_place(walk, ip).object;
}

static struct error *insert_missing_caller(const struct walk *walk, const struct frame_rule *rule,
					   struct frames *frames, size_t leaf)
{
	uint64_t link;
	if (!perf_sample_register(&walk->sample->recorded, walk->registers->perf_link, &link))
		return NULL;
	const struct frame caller = { link & ~walk->registers->return_address_tags, MODE_USER,
				      true };
	if (!link_is_caller(walk, rule, frames->items[leaf].ip, caller.ip) ||
	    (leaf + 1 < frames->count && frames->items[leaf + 1].ip == caller.ip))
		return NULL;
	TRY(frames_add(frames, caller));
	struct frame *place = &frames->items[leaf + 1];
	memmove(place + 1, place, (frames->count - leaf - 2) * sizeof(*place));
	*place = caller;
	return NULL;
}

// After the leaf come the link register and then the slot in the frame above the stack pointer's.
// Both are right only for a leaf that has neither made a frame nor saved its return address.
static void drop_stale_caller(const struct frame_rule *rule, struct frames *frames, size_t leaf)
{
	const Dwarf_Op *frame = rule->frame_address.operations;
	const bool has_frame =
		rule->frame_address.count != 1 || frame->atom != DW_OP_bregx || frame->number2;
	const bool is_saved = rule->return_kind == RETURN_ELSEWHERE &&
			      rule->return_location.operations[0].atom != DW_OP_regx;
	const size_t stale = leaf + (is_saved ? 1 : 2);
	if ((!is_saved && !has_frame) || stale >= frames->count)
		return;
	frames->count--;
	memmove(&frames->items[stale], &frames->items[stale + 1],
		(frames->count - stale) * sizeof(*frames->items));
}

static struct error *mend_chain(const struct walk *walk, struct frames *frames)
{
	const size_t leaf = frames_first_user(frames);
	if (leaf == frames->count || !walk->sample->recorded.chain.size)
		return NULL;
	struct site site;
	TRY(find_site(walk, frames->items[leaf].ip, false, &site));
	if (walk->session->arch->leaf_caller == LEAF_CALLER_MISSING)
		return insert_missing_caller(walk, site.rule, frames, leaf);
	if (site.rule)
		drop_stale_caller(site.rule, frames, leaf);
	return NULL;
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
