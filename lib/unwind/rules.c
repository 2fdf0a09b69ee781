#include "unwind/rules.h"

#include <dwarf.h>

#include "base/dict.h"
#include "source/image.h"
#include "unwind/bare.h"

// A file's .debug_frame. It may have to be unpacked, so it is opened only when needed.
struct debug_frames {
	const struct object *object; // NULL once opened
	struct dwarf_image image;
	Dwarf *dwarf;
};

struct frame_table {
	const struct arch_registers *registers;
	const struct object *object;
	struct dwarf_image eh_image;
	Dwarf_CFI *eh_frames;
	struct debug_frames debug_frames[2];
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
		.debug_frames = { { .object = object }, { .object = debug } },
		.rules = DICT_OF(const struct frame_rule *),
	};
	TRY(eh_frame_image_init(&(*table)->eh_image, object_headers(object)));
	(*table)->eh_frames = dwarf_getcfi_elf((*table)->eh_image.file->elf);
	return NULL;
}

void frame_table_destroy(struct frame_table *table)
{
	dwarf_cfi_end(table->eh_frames);
	dwarf_image_deinit(&table->eh_image);
	for (size_t i = 0; i < COUNT_OF(table->debug_frames); i++) {
		dwarf_end(table->debug_frames[i].dwarf);
		dwarf_image_deinit(&table->debug_frames[i].image);
	}
	dict_deinit(&table->rules);
	arena_deinit(&table->memory);
	free(table);
}

// NULL if there are none. A damaged section describes nothing, so that stacks are cut there.
static Dwarf_CFI *open_debug_frames(struct debug_frames *frames)
{
	static const char *const kinds[] = { "frame", NULL };
	const struct object *object = TAKE(frames->object);
	if (object && dwarf_section(object_headers(object), kinds[0])) {
		error_destroy(dwarf_image_init(&frames->image, object_headers(object), kinds));
		frames->dwarf = dwarf_image_open(&frames->image);
	}
	return dwarf_getcfi(frames->dwarf);
}

static Dwarf_Frame *find_frame(struct frame_table *table, uint64_t address)
{
	Dwarf_Frame *frame;
	if (dwarf_cfi_addrframe(table->eh_frames, address, &frame) == 0)
		return frame;
	for (size_t i = 0; i < COUNT_OF(table->debug_frames); i++)
		if (dwarf_cfi_addrframe(open_debug_frames(&table->debug_frames[i]), address,
					&frame) == 0)
			return frame;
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
