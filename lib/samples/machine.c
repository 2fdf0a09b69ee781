#include "samples/machine.h"

#include "samples/mmap.h"
#include "table/escape.h"

enum { KSYMBOL_UNREGISTER = 1 };

struct task *machine_task(const struct machine *machine, uint32_t id)
{
	const uint32_t entry = dict_find(&machine->tasks, SPAN_OF_VALUE(id));
	return entry == DICT_ABSENT ? NULL : dict_value(&machine->tasks, entry);
}

static struct error *add_task(struct machine *machine, uint32_t id, struct task **task)
{
	uint32_t entry;
	TRY(dict_add(&machine->tasks, SPAN_OF_VALUE(id), &entry, NULL));
	*task = dict_value(&machine->tasks, entry);
	return NULL;
}

static struct error *name_task(struct machine *machine, uint32_t tid, struct span comm)
{
	CLEANUP(buffer_deinit) struct buffer field = { 0 };
	escape(&field, comm);
	TRY(buffer_check(&field));
	struct task *task;
	TRY(add_task(machine, tid, &task));
	return dict_add(&machine->comms, buffer_span(&field), &task->comm, NULL);
}

struct error *machine_init(struct machine *machine, struct code_objects *objects)
{
	*machine = (struct machine){ .objects = objects, .tasks = DICT_OF(struct task) };
	TRY(name_task(machine, NO_TASK, SPAN("")));
	TRY(name_task(machine, 0, SPAN("swapper")));
	// Until the capture maps the kernel, that is everywhere and has no name.
	const struct object_record kernel = { .kind = CODE_KERNEL };
	machine->kernel.end = UINT64_MAX;
	return code_objects_add(objects, &kernel, 0, &machine->kernel.object);
}

static void drop_mappings(struct task *task)
{
	address_space_drop(&task->space);
	address_space_drop(&task->space_before_exec);
}

void machine_deinit(struct machine *machine)
{
	for (uint32_t entry = 0; entry < machine->tasks.count; entry++)
		drop_mappings(dict_value(&machine->tasks, entry));
	dict_deinit(&machine->tasks);
	dict_deinit(&machine->comms);
	address_space_drop(&machine->modules);
	address_space_drop(&machine->registered);
}

static struct error *apply_mmap(struct machine *machine, const struct perf_record *record)
{
	struct mmap_record mmap;
	TRY(mmap_decode(record, &machine->objects->capture->metadata, &mmap));
	if (!mmap.is_wanted)
		return NULL;
	struct mapping mapping = { mmap.start, mmap.end, mmap.base, NULL };
	TRY(code_objects_add(machine->objects, &mmap.object, record->time, &mapping.object));
	if (!mmap.is_kernel) {
		struct task *process;
		TRY(add_task(machine, mmap.pid, &process));
		return address_space_map(&process->space, mapping);
	}
	if (mmap.object.kind == CODE_KERNEL) {
		mapping.end =
			mmap.base ? MAX(mmap.end, range_end(mmap.base, KERNEL_REACH)) : UINT64_MAX;
		machine->kernel = mapping;
		return NULL;
	}
	// Since 6.4 a module's size includes data that lies elsewhere, so it can overlap the next.
	mapping.end = MIN(mapping.end, address_space_next_start(machine->modules, mapping.start));
	return address_space_map(&machine->modules, mapping);
}

static struct error *apply_ksymbol(struct machine *machine, struct cursor *cursor)
{
	uint64_t start;
	uint32_t size;
	uint16_t flags;
	TRY(cursor_u64(cursor, &start));
	TRY(cursor_u32(cursor, &size));
	TRY(cursor_skip(cursor, sizeof(uint16_t)));
	TRY(cursor_u16(cursor, &flags));
	const struct span name = padded_name(span_skip(cursor->bytes, cursor->offset));

	struct mapping mapping = { start, range_end(start, size), start, NULL };
	const struct object_record object = { CODE_REGISTERED, .path = name, .anchor = name };
	if (!(flags & KSYMBOL_UNREGISTER))
		TRY(code_objects_add(machine->objects, &object, 0, &mapping.object));
	return address_space_map(&machine->registered, mapping);
}

// Of a thread that was already running, perf may tell only the name.
static struct error *count_thread(struct machine *machine, uint32_t pid, uint32_t tid)
{
	struct task *thread = machine_task(machine, tid), *process;
	if (pid == tid || thread->is_counted)
		return NULL;
	thread->is_counted = true;
	TRY(add_task(machine, pid, &process));
	process->other_threads++;
	return NULL;
}

static struct error *apply_comm(struct machine *machine, struct cursor *cursor, uint16_t misc)
{
	uint32_t pid, tid;
	TRY(cursor_u32(cursor, &pid));
	TRY(cursor_u32(cursor, &tid));
	TRY(name_task(machine, tid, padded_name(span_skip(cursor->bytes, cursor->offset))));
	struct task *process = machine_task(machine, pid);
	if (process && (misc & MISC_COMM_EXEC)) {
		address_space_drop(&process->space_before_exec);
		process->space_before_exec = TAKE(process->space);
		// Whichever thread calls exec becomes the first and only one.
		process->has_exited = false;
		process->other_threads = 0;
	}
	return count_thread(machine, pid, tid);
}

static struct error *apply_fork(struct machine *machine, struct cursor *cursor, uint16_t misc)
{
	uint32_t pid, parent_pid, tid, parent_tid;
	TRY(cursor_u32(cursor, &pid));
	TRY(cursor_u32(cursor, &parent_pid));
	TRY(cursor_u32(cursor, &tid));
	TRY(cursor_u32(cursor, &parent_tid));
	struct task *child;
	TRY(add_task(machine, tid, &child));
	const struct task *parent_thread = machine_task(machine, parent_tid);
	const struct task *parent_process = machine_task(machine, parent_pid);

	// The number may have been another task's. perf makes up a fork for each process that was
	// already running, and marks it, since that one's mappings are not its parent's.
	const bool inherits = pid != parent_pid && pid == tid && !(misc & MISC_FORK_EXEC);
	const struct task born = {
		.comm = parent_thread && parent_tid ? parent_thread->comm : 0,
		.space = inherits && parent_process ? address_space_share(parent_process->space) :
						      NULL,
	};
	drop_mappings(child);
	*child = born;
	return count_thread(machine, pid, tid);
}

static bool is_gone(const struct task *process)
{
	return process && process->has_exited && !process->other_threads;
}

static struct error *apply_exit(struct machine *machine, struct cursor *cursor)
{
	uint32_t pid, tid;
	TRY(cursor_u32(cursor, &pid));
	TRY(cursor_skip(cursor, sizeof(uint32_t)));
	TRY(cursor_u32(cursor, &tid));
	struct task *process = machine_task(machine, pid);
	struct task *thread = machine_task(machine, tid);
	if (!process || !thread)
		return NULL;
	process->has_exited |= pid == tid;
	process->other_threads -= thread->is_counted && process->other_threads;
	thread->is_counted = false;
	if (!is_gone(process))
		return NULL;

	uint32_t *oldest = &machine->latest_exits[machine->exit_count++ % EXITS_REMEMBERED];
	struct task *earlier = *oldest == pid ? NULL : machine_task(machine, *oldest);
	if (is_gone(earlier)) {
		machine->version++;
		drop_mappings(earlier);
	}
	*oldest = pid;
	return NULL;
}

void machine_saw_user_code(struct machine *machine, struct task *process)
{
	process->has_exited = false;
	if (!process->space_before_exec)
		return;
	address_space_drop(&process->space_before_exec);
	machine->version++;
}

struct error *machine_apply(struct machine *machine, const struct perf_record *record)
{
	struct cursor cursor = { record->body, 0, machine->objects->capture->metadata.order };
	switch (record->type) {
	case RECORD_MMAP:
	case RECORD_MMAP2:
		machine->version++;
		return apply_mmap(machine, record);
	case RECORD_KSYMBOL:
		machine->version++;
		return apply_ksymbol(machine, &cursor);
	case RECORD_COMM:
		machine->version++;
		return apply_comm(machine, &cursor, record->misc);
	case RECORD_FORK:
		machine->version++;
		return apply_fork(machine, &cursor, record->misc);
	case RECORD_EXIT:
		return apply_exit(machine, &cursor);
	default:
		return NULL;
	}
}

static const struct mapping *find_in_kernel(const struct machine *machine, uint64_t address)
{
	const struct mapping *mapping = address_space_find(machine->registered, address);
	if (!mapping)
		mapping = address_space_find(machine->modules, address);
	if (!mapping && address >= machine->kernel.start && address < machine->kernel.end)
		mapping = &machine->kernel;
	return mapping;
}

struct place machine_place(const struct machine *machine, const struct task *process,
			   enum cpu_mode mode, uint64_t address)
{
	const struct mapping *mapping = NULL;
	if (mode == MODE_KERNEL) {
		mapping = find_in_kernel(machine, address);
	} else if (mode == MODE_USER && process) {
		mapping = address_space_find(process->space, address);
		if (!mapping)
			mapping = address_space_find(process->space_before_exec, address);
	}
	if (!mapping)
		return (struct place){ 0 };
	const bool has_offset = mapping != &machine->kernel || mapping->base;
	return (struct place){ mapping->object, address - mapping->base, has_offset };
}
