#include "unwind/rules.h"

#include <dwarf.h>

#include "base/dict.h"
#include "source/sections.h"
#include "unwind/bare.h"

enum { SOURCES = 3 };

struct frame_table {
	const struct arch_registers *registers;
	const struct object *object;
	Elf *files[SOURCES - 1];
	// .eh_frame, then each file's .debug_frame. Those cost a whole Dwarf, so they are opened
	// late.
	Dwarf_CFI *sources[SOURCES];
	Dwarf *dwarfs[SOURCES - 1];
	bool has_opened_dwarfs;
	struct dict rules;
	struct arena memory;
};

uint32_t register_slot(const struct arch_registers *registers, uint64_t dwarf_number)
{
	if (dwarf_number < registers->count)
		return (uint32_t)dwarf_number;
	return registers->has_link && dwarf_number == registers->link ? LINK_SLOT : REGISTER_SLOTS;
}

struct error *frame_table_create(const struct object *object, const struct object *debug,
				 const struct arch_registers *registers, struct frame_table **table)
{
	TRY(ALLOCATE(*table, 1));
	**table = (struct frame_table){
		.registers = registers,
		.object = object,
		.files = { object_elf(object), debug ? object_elf(debug) : NULL },
		.sources = { object_elf(object) ? dwarf_getcfi_elf(object_elf(object)) : NULL },
		.rules = DICT_OF(const struct frame_rule *),
	};
	return NULL;
}

void frame_table_destroy(struct frame_table *table)
{
	dwarf_cfi_end(table->sources[0]);
	for (size_t i = 0; i < COUNT_OF(table->dwarfs); i++)
		dwarf_end(table->dwarfs[i]);
	dict_deinit(&table->rules);
	arena_deinit(&table->memory);
	free(table);
}

// Opening a Dwarf unpacks all its sections, which is wasted on the many files without this one.
static bool has_debug_frame(Elf *elf)
{
	for (struct section_walk walk = { .elf = elf }; section_walk_next(&walk);)
		if (span_is(dwarf_section_kind(walk.name), "frame"))
			return true;
	return false;
}

static void open_debug_frames(struct frame_table *table)
{
	for (size_t i = 0; i < COUNT_OF(table->files) && !table->has_opened_dwarfs; i++) {
		if (!has_debug_frame(table->files[i]))
			continue;
		table->dwarfs[i] = dwarf_begin_elf(table->files[i], DWARF_C_READ, NULL);
		table->sources[i + 1] = dwarf_getcfi(table->dwarfs[i]);
	}
	table->has_opened_dwarfs = true;
}

static Dwarf_Frame *find_frame(struct frame_table *table, uint64_t address)
{
	for (size_t i = 0; i < SOURCES; i++) {
		if (i > 0)
			open_debug_frames(table);
		Dwarf_Frame *frame;
		if (table->sources[i] &&
		    dwarf_cfi_addrframe(table->sources[i], address, &frame) == 0)
			return frame;
	}
	return NULL;
}

static struct error *keep(struct frame_table *table, const Dwarf_Op *operations, size_t count,
			  struct expression *kept)
{
	Dwarf_Op *copy = arena_allocate(&table->memory, count * sizeof(*copy));
	if (!copy)
		return error_no_memory();
	if (count)
		memcpy(copy, operations, count * sizeof(*copy));
	*kept = (struct expression){ copy, count };
	return NULL;
}

// No operations mean "unchanged", unless `is_undefined`.
static struct error *read_location(struct frame_table *table, Dwarf_Frame *frame, int number,
				   struct expression *location, bool *is_undefined)
{
	Dwarf_Op room[3], *operations;
	size_t count;
	if (dwarf_frame_register(frame, number, room, &operations, &count) != 0) {
		// An operation that nobody can evaluate, so that the register counts as lost.
		room[0] = (Dwarf_Op){ 0 };
		operations = room;
		count = 1;
	}
	*is_undefined = !count && operations;
	return keep(table, operations, count, location);
}

// libdw's defaults leave some callee-saved registers undefined, so that counts as unchanged here.
static struct error *read_registers(struct frame_table *table, Dwarf_Frame *frame,
				    struct frame_rule *rule)
{
	const struct arch_registers *registers = table->registers;
	const bool has_link_slot = register_slot(registers, registers->link) == LINK_SLOT;
	for (uint32_t i = 0; i < registers->count + (uint32_t)has_link_slot; i++) {
		const uint32_t number = i < registers->count ? i : registers->link;
		struct register_rule *next = &rule->registers[rule->register_count];
		bool is_undefined;
		TRY(read_location(table, frame, (int)number, &next->location, &is_undefined));
		next->slot = register_slot(registers, number);
		rule->register_count += next->location.count > 0;
	}
	return NULL;
}

static struct error *read_rule(struct frame_table *table, Dwarf_Frame *frame,
			       const struct frame_rule **kept)
{
	AUTO_FREE struct frame_rule *rule =
		calloc(1, sizeof(*rule) + REGISTER_SLOTS * sizeof(*rule->registers));
	if (!rule)
		return error_no_memory();
	Dwarf_Op *operations;
	size_t count;
	const int return_column = dwarf_frame_info(frame, NULL, NULL, &rule->is_signal_frame);
	if (return_column < 0 || dwarf_frame_cfa(frame, &operations, &count) != 0)
		return NULL;
	TRY(keep(table, operations, count, &rule->frame_address));
	bool is_undefined;
	TRY(read_location(table, frame, return_column, &rule->return_location, &is_undefined));
	rule->return_kind = is_undefined                ? RETURN_NOWHERE :
			    rule->return_location.count ? RETURN_ELSEWHERE :
							  RETURN_IN_LINK;
	TRY(read_registers(table, frame, rule));

	const size_t size = sizeof(*rule) + rule->register_count * sizeof(*rule->registers);
	void *copy = arena_allocate(&table->memory, size);
	if (!copy)
		return error_no_memory();
	*kept = memcpy(copy, rule, size);
	return NULL;
}

// Where calls link, linkers do not describe their stubs, which have no frame.
static struct error *make_stub_rule(struct frame_table *table, const struct frame_rule **kept)
{
	const struct arch_registers *registers = table->registers;
	const Dwarf_Op frame_address = { DW_OP_bregx, registers->stack_pointer,
					 registers->frame_bias, 0 };
	struct frame_rule *rule = arena_allocate(&table->memory, sizeof(*rule));
	if (!rule)
		return error_no_memory();
	*rule = (struct frame_rule){ .return_kind = RETURN_IN_LINK };
	*kept = rule;
	return keep(table, &frame_address, 1, &rule->frame_address);
}

struct error *frame_table_find(struct frame_table *table, uint64_t address,
			       const struct frame_rule **rule)
{
	uint32_t entry;
	bool added;
	TRY(dict_add(&table->rules, SPAN_OF_VALUE(address), &entry, &added));
	const struct frame_rule **stored = dict_value(&table->rules, entry);
	if (added) {
		AUTO_FREE Dwarf_Frame *frame = find_frame(table, address);
		if (frame)
			TRY(read_rule(table, frame, stored));
		else if (table->registers->has_link && is_in_stub(table->object, address))
			TRY(make_stub_rule(table, stored));
	}
	*rule = *stored;
	return NULL;
}
