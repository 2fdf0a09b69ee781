#include "source/inlines.h"

#include <dwarf.h>
#include <inttypes.h>

enum {
	NESTING_LIMIT = 1000,
	// A call leads to the abstract function, and that to its declaration; LTO adds a step.
	ORIGIN_LIMIT = 8,
};

// In place of a caller, within a function that is abstract or was discarded. The calls in a
// discarded one count their addresses from 0, and can reach into real code.
#define NO_CODE (RANGE_ABSENT - 1)

struct walk {
	struct inline_table *table;
	const struct debug_file *file;
	const struct debug_reader *reader;
	bool types_hold_code;
	uint64_t ranges_read;
	Dwarf_Off latest; // entries must come in order, or forged sibling links could repeat them
};

void inline_table_deinit(struct inline_table *table)
{
	free(table->calls);
	range_map_deinit(&table->innermost_at);
}

// Asks the abbreviation first, which is much cheaper than a search that fails.
static Dwarf_Attribute *find(Dwarf_Die *die, uint32_t name, Dwarf_Attribute *attribute)
{
	return dwarf_hasattr(die, name) ? dwarf_attr(die, name, attribute) : NULL;
}

static const char *function_name(const struct debug_reader *reader, Dwarf_Die die)
{
	const char *name = NULL;
	Dwarf_Attribute attribute;
	for (uint32_t step = 0; step < ORIGIN_LIMIT; step++) {
		if (!find(&die, DW_AT_abstract_origin, &attribute) &&
		    !find(&die, DW_AT_specification, &attribute))
			break;
		if (!debug_reader_follow(reader, &attribute, &die))
			break;
		if (find(&die, DW_AT_linkage_name, &attribute) ||
		    find(&die, DW_AT_MIPS_linkage_name, &attribute))
			return debug_reader_string(reader, &attribute);
		if (!name)
			name = debug_reader_string(reader, find(&die, DW_AT_name, &attribute));
	}
	return name;
}

static uint32_t number_or(Dwarf_Die *die, uint32_t name, uint32_t otherwise)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value;
	return dwarf_formudata(dwarf_attr(die, name, &attribute), &value) == 0 ? (uint32_t)value :
										 otherwise;
}

// Changes `call` from the caller to the new call.
static struct error *add_call(struct walk *walk, Dwarf_Die *die, uint32_t *call)
{
	struct inline_table *table = walk->table;
	TRY(GROW(table->calls, table->capacity, table->count + 1));
	table->calls[table->count] = (struct inlined_call){
		.function = function_name(walk->reader, *die),
		.caller = *call,
		.file = number_or(die, DW_AT_call_file, UINT32_MAX),
		.line = number_or(die, DW_AT_call_line, 0),
	};
	*call = (uint32_t)table->count++;
	return debug_file_add_ranges(walk->file, die, *call, &table->innermost_at,
				     &walk->ranges_read);
}

static struct error *visit_children(struct walk *walk, Dwarf_Die *parent, uint32_t call,
				    uint32_t depth);

static struct error *visit_function(struct walk *walk, Dwarf_Die *die, uint32_t depth)
{
	if (dwarf_hasattr(die, DW_AT_declaration))
		return NULL;
	struct range_map *map = &walk->table->innermost_at;
	const size_t count_before = map->added_count;
	TRY(debug_file_add_ranges(walk->file, die, RANGE_ABSENT, map, &walk->ranges_read));
	return visit_children(walk, die, map->added_count > count_before ? RANGE_ABSENT : NO_CODE,
			      depth);
}

static struct error *visit(struct walk *walk, Dwarf_Die *die, uint32_t call, uint32_t depth)
{
	switch (dwarf_tag(die)) {
	case DW_TAG_inlined_subroutine:
		if (call == NO_CODE)
			return NULL;
		TRY(add_call(walk, die, &call));
		return visit_children(walk, die, call, depth);
	case DW_TAG_subprogram:
		return visit_function(walk, die, depth);
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
	case DW_TAG_enumeration_type:
		return walk->types_hold_code ? visit_children(walk, die, call, depth) : NULL;
	case DW_TAG_lexical_block:
	case DW_TAG_try_block:
	case DW_TAG_catch_block:
	case DW_TAG_namespace:
	case DW_TAG_module:
		return visit_children(walk, die, call, depth);
	default:
		return NULL;
	}
}

static struct error *visit_children(struct walk *walk, Dwarf_Die *parent, uint32_t call,
				    uint32_t depth)
{
	if (depth == NESTING_LIMIT)
		return error_create("scopes nest more than %d deep", NESTING_LIMIT);
	Dwarf_Die die;
	int outcome = dwarf_child(parent, &die);
	for (; outcome == 0; outcome = dwarf_siblingof(&die, &die)) {
		const Dwarf_Off offset = dwarf_dieoffset(&die);
		if (offset <= walk->latest)
			return error_create("the entry at %#" PRIx64 " is out of order", offset);
		walk->latest = offset;
		TRY(visit(walk, &die, call, depth + 1));
	}
	return outcome < 0 ? libdw_error() : NULL;
}

// Types are most of the DWARF, and in C none has functions inside.
static bool is_c(int language)
{
	return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
	       language == DW_LANG_C11;
}

struct error *inline_table_init(struct inline_table *table, const struct debug_file *file,
				const struct debug_reader *reader, Dwarf_Die *unit)
{
	struct walk walk = {
		.table = table,
		.file = file,
		.reader = reader,
		.types_hold_code = !is_c((int)number_or(unit, DW_AT_language, 0)),
	};
	TRY(visit_children(&walk, unit, NO_CODE, 0));
	return range_map_finish(&table->innermost_at);
}
