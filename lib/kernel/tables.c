#include "kernel/tables.h"

uint64_t kallsyms_entry(const struct kallsyms_tables *tables, enum kallsyms_table table,
			size_t index)
{
	const size_t size = kallsyms_entry_size(&tables->format, table);
	const char *place = tables->image.data + tables->offsets[table] + index * size;
	if (size == 3)
		return (uint64_t)load_u16(place, ORDER_BIG) << 8 | (uint8_t)place[2];
	return load_word(place, size, tables->format.order);
}

uint64_t kallsyms_relative_base(const struct kallsyms_tables *tables)
{
	const enum kallsyms_encoding encoding = tables->format.encoding;
	return encoding == KALLSYMS_BASE_RELATIVE || encoding == KALLSYMS_ABSOLUTE_PERCPU ?
		       kallsyms_entry(tables, KALLSYMS_RELATIVE_BASE, 0) :
		       0;
}

bool kallsyms_base_is_blank(const struct kallsyms_tables *tables)
{
	return tables->format.encoding == KALLSYMS_BASE_RELATIVE && !kallsyms_relative_base(tables);
}

uint64_t kallsyms_address(const struct kallsyms_tables *tables, uint64_t base, size_t index)
{
	const uint64_t entry = kallsyms_entry(tables, KALLSYMS_ADDRESSES, index);
	const int64_t signed_entry = sign_extend(entry, 32);
	switch (tables->format.encoding) {
	case KALLSYMS_BASE_RELATIVE:
		return base + entry;
	case KALLSYMS_ABSOLUTE_PERCPU:
		return signed_entry >= 0 ? entry : base - 1 - (uint64_t)signed_entry;
	case KALLSYMS_SELF_RELATIVE:
		return base + tables->offsets[KALLSYMS_ADDRESSES] + 4 * index +
		       (uint64_t)signed_entry;
	default:
		return entry;
	}
}

static bool addresses_ascend(const struct kallsyms_tables *tables)
{
	// Any base will do that is out of reach of 32 bits either way.
	const bool is_self_relative = tables->format.encoding == KALLSYMS_SELF_RELATIVE;
	const uint64_t base = is_self_relative ? UINT64_C(1) << 32 : kallsyms_relative_base(tables);
	const uint64_t first = kallsyms_address(tables, base, 0);
	// Only per-CPU entries lie below the base, and never all of them.
	if (tables->format.encoding == KALLSYMS_BASE_RELATIVE && first < base)
		return false;
	if (tables->format.encoding == KALLSYMS_ABSOLUTE_PERCPU &&
	    kallsyms_entry(tables, KALLSYMS_ADDRESSES, tables->count - 1) <= INT32_MAX)
		return false;
	uint64_t latest = first;
	for (size_t i = 1; i < tables->count; i++) {
		const uint64_t address = kallsyms_address(tables, base, i);
		if (address < latest)
			return false;
		latest = address;
	}
	if (tables->format.word_size == 4 && !is_self_relative && latest > UINT32_MAX)
		return false;
	// Zeros, whether padding or relocations not yet applied, ascend too.
	const size_t last = tables->count - 1;
	return kallsyms_entry(tables, KALLSYMS_ADDRESSES, 0) ||
	       kallsyms_entry(tables, KALLSYMS_ADDRESSES, last) || kallsyms_relative_base(tables) ||
	       !last;
}

static bool markers_match(const struct kallsyms_tables *tables)
{
	const struct span names = kallsyms_names(tables);
	struct span rest = names;
	for (size_t i = 0; i < tables->count; i++) {
		if (i % KALLSYMS_MARKER_STRIDE == 0 &&
		    kallsyms_entry(tables, KALLSYMS_MARKERS, i / KALLSYMS_MARKER_STRIDE) !=
			    names.size - rest.size)
			return false;
		kallsyms_take_record(&rest, tables->format.layout->has_long_lengths);
	}
	return true;
}

// Each number occurs once, as far as their sum shows.
static bool name_order_is_complete(const struct kallsyms_tables *tables)
{
	uint64_t surplus = 0;
	for (size_t i = 0; i < tables->count && tables->format.layout->seq_size; i++) {
		const uint64_t number = kallsyms_entry(tables, KALLSYMS_SEQS_OF_NAMES, i);
		if (number >= tables->count)
			return false;
		surplus += number - i;
	}
	return !surplus;
}

bool kallsyms_tables_agree(const struct kallsyms_tables *tables)
{
	return addresses_ascend(tables) && name_order_is_complete(tables) && markers_match(tables);
}
