// Call frame information: for each place in a file, how to get its caller's registers.
#pragma once

#include <elfutils/libdw.h>

#include "arch.h"
#include "object/object.h"

// General registers keep their DWARF numbers. A link register that is not one of them comes next.
enum { LINK_SLOT = 32, REGISTER_SLOTS };

struct expression {
	const Dwarf_Op *operations;
	size_t count;
};

struct register_rule {
	uint32_t slot;
	struct expression location;
};

enum return_kind {
	RETURN_NOWHERE, // the outermost frame
	RETURN_IN_LINK,
	RETURN_ELSEWHERE,
};

struct frame_rule {
	struct expression frame_address;
	enum return_kind return_kind;
	struct expression return_location;
	// The caller did not call: it was interrupted.
	bool is_signal_frame;
	// Registers that are not listed keep their values.
	size_t register_count;
	struct register_rule registers[];
};

struct frame_table;

// Reads .eh_frame, and .debug_frame of either file. `debug` may be NULL.
struct error *frame_table_create(const struct object *object, const struct object *debug,
				 const struct arch_registers *registers,
				 struct frame_table **table);
void frame_table_destroy(struct frame_table *table);
DEFINE_AUTO(frame_table)

// NULL if nothing describes this address. Each is worked out once, and lasts as long as the table.
struct error *frame_table_find(struct frame_table *table, uint64_t address,
			       const struct frame_rule **rule);

// REGISTER_SLOTS if it is not one that we follow.
uint32_t register_slot(const struct arch_registers *registers, uint64_t dwarf_number);
