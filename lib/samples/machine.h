// The recorded machine at one moment: its tasks, their names, and what each has mapped.
#pragma once

#include "samples/maps.h"

// One for each number that has been a thread's or a process's.
struct task {
	uint32_t comm; // an entry of `comms`
	// Of a process: whether its first thread has ended, and how many others are known to live.
	bool has_exited;
	uint32_t other_threads;
	bool is_counted; // of a thread: it is one of those others
	struct address_space *space;
	// Until the new program's first sample, the kernel's samples lead back into the old one.
	struct address_space *space_before_exec;
};

// A process is sampled for a moment after it has exited, and then its mappings are let go.
enum { EXITS_REMEMBERED = 256 };

struct machine {
	struct code_objects *objects;
	struct dict tasks;
	struct dict comms; // escaped; entry 0 is the empty one
	struct mapping kernel;
	struct address_space *modules, *registered;
	uint32_t latest_exits[EXITS_REMEMBERED];
	uint64_t exit_count;
	// Changes whenever an address may have changed its meaning.
	uint64_t version;
};

// Where an address was.
struct place {
	struct code_object *object; // NULL if unknown
	uint64_t file_offset;
	bool has_offset;
};

struct error *machine_init(struct machine *machine, struct code_objects *objects);
void machine_deinit(struct machine *machine);

// Takes in a record about tasks or mappings. Others change nothing.
struct error *machine_apply(struct machine *machine, const struct perf_record *record);

// A sample in user space shows that an exec is complete, and that the process lives.
void machine_saw_user_code(struct machine *machine, struct task *process);

// NULL if the capture has not mentioned it. The pointer lasts until the next record is applied.
struct task *machine_task(const struct machine *machine, uint32_t id);
// `process` may be NULL.
struct place machine_place(const struct machine *machine, const struct task *process,
			   enum cpu_mode mode, uint64_t address);
