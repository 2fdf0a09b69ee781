#include "kernel/placement.h"

#include "base/memory.h"

static uint64_t table_size(const struct kallsyms_tables *tables, enum kallsyms_table table,
			   size_t names_size)
{
	const uint64_t entries[KALLSYMS_TABLE_LIMIT] = {
		[KALLSYMS_ADDRESSES] = tables->count,
		[KALLSYMS_RELATIVE_BASE] = 1,
		[KALLSYMS_NUM_SYMS] = 1,
		[KALLSYMS_NAMES] = names_size,
		[KALLSYMS_MARKERS] = (tables->count - 1) / KALLSYMS_MARKER_STRIDE + 1,
		[KALLSYMS_SEQS_OF_NAMES] = tables->count,
		[KALLSYMS_TOKEN_TABLE] = tables->tokens.table_size,
		[KALLSYMS_TOKEN_INDEX] = KALLSYMS_TOKENS,
	};
	return entries[table] * kallsyms_entry_size(&tables->format, table);
}

bool kallsyms_markers_may_fit(const struct kallsyms_tables *tables, size_t alignment)
{
	const enum kallsyms_table *table = tables->format.layout->order;
	while (*table != KALLSYMS_MARKERS)
		table++;
	uint64_t back = 0;
	for (; *table != KALLSYMS_TOKEN_TABLE; table++)
		back += align_up(table_size(tables, *table, 0), alignment);
	return back <= tables->tokens.table &&
	       is_all_zero(span_head(span_skip(tables->image, tables->tokens.table - (size_t)back),
				     kallsyms_entry_size(&tables->format, KALLSYMS_MARKERS)));
}

bool kallsyms_place(struct kallsyms_tables *tables, size_t alignment, size_t count_offset,
		    size_t names_size)
{
	const enum kallsyms_table *order = tables->format.layout->order;
	uint64_t starts[KALLSYMS_TABLE_LIMIT] = { 0 }, total = 0;
	for (const enum kallsyms_table *table = order; *table; table++) {
		starts[*table] = align_up(total, alignment);
		total = starts[*table] + table_size(tables, *table, names_size);
	}
	const uint64_t start = count_offset - starts[KALLSYMS_NUM_SYMS];
	if (start > count_offset || start + total > tables->image.size ||
	    start + starts[KALLSYMS_TOKEN_TABLE] != tables->tokens.table ||
	    start + starts[KALLSYMS_TOKEN_INDEX] != tables->tokens.index)
		return false;

	tables->start = tables->end = (size_t)start;
	for (const enum kallsyms_table *table = order; *table; table++) {
		const size_t offset = tables->offsets[*table] = (size_t)(start + starts[*table]);
		if (!is_all_zero(span_skip(span_head(tables->image, offset), tables->end)))
			return false;
		tables->end = offset + (size_t)table_size(tables, *table, names_size);
	}
	return kallsyms_entry(tables, KALLSYMS_NUM_SYMS, 0) == tables->count;
}

// Two neighbouring 32-bit values rarely pass: an address is in the low or the high end of the
// space, or has only a few top bits set to select a region.
static bool is_plausible_address(uint64_t address)
{
	return address >> 47 == 0 || address >> 56 == 0xff || address << 8 >> 44 == 0;
}

// The base is normally the first symbol, per-CPU ones aside; one that was left out could be lower.
// Plain addresses that start with many zeros have more likely taken in the padding before a table.
static bool starts_well(const struct kallsyms_tables *tables)
{
	if (tables->format.encoding == KALLSYMS_BASE_RELATIVE)
		return kallsyms_entry(tables, KALLSYMS_ADDRESSES, 0) == 0;
	if (tables->format.encoding == KALLSYMS_ABSOLUTE)
		return kallsyms_entry(tables, KALLSYMS_ADDRESSES, tables->count / 4) != 0;
	if (tables->format.encoding != KALLSYMS_ABSOLUTE_PERCPU)
		return true;
	for (size_t i = 0; i < tables->count; i++) {
		const uint64_t entry = kallsyms_entry(tables, KALLSYMS_ADDRESSES, i);
		if (entry > INT32_MAX)
			return entry == UINT32_MAX;
	}
	return false;
}

// Between two encodings that both ascend.
static bool is_favoured_encoding(const struct kallsyms_tables *tables,
				 const struct kallsyms_hints *hints)
{
	// A real table of self-relative entries descends wherever two symbols share an address.
	const bool expects_self_relative = hints->knows_load_address && hints->word_size != 4;
	switch (tables->format.encoding) {
	case KALLSYMS_SELF_RELATIVE:
		return expects_self_relative;
	case KALLSYMS_ABSOLUTE_PERCPU:
		return true;
	case KALLSYMS_BASE_RELATIVE:
		return false;
	default:
		return !expects_self_relative;
	}
}

uint64_t kallsyms_likelihood(const struct kallsyms_tables *tables,
			     const struct kallsyms_hints *hints)
{
	const uint64_t last =
		kallsyms_address(tables, kallsyms_relative_base(tables), tables->count - 1);
	uint64_t bits = tables->format.word_size == hints->word_size;
	bits = bits << 1 |
	       (tables->format.encoding == KALLSYMS_SELF_RELATIVE || is_plausible_address(last));
	bits = bits << 1 | starts_well(tables);
	// The reading that accounts for more bytes has passed more checks.
	bits = bits << 48 | (tables->end - tables->start);
	return bits << 1 | is_favoured_encoding(tables, hints);
}
