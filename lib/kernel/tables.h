// Where the kallsyms tables lie in an image, and what their entries say.
#pragma once

#include "kernel/tokens.h"

enum {
	// A kernel is loaded at a multiple of this.
	KERNEL_PAGE = 4096,
	// How far into its image the first symbol can be.
	KERNEL_HEAD_LIMIT = 4 << 20,
};

// An all-zero one stands for no tables.
struct kallsyms_tables {
	struct span image;
	struct kallsyms_format format;
	struct kallsyms_tokens tokens;
	size_t count;
	// Offsets in the image: of each table, and of all together.
	size_t offsets[KALLSYMS_TABLE_LIMIT];
	size_t start, end;
};

// One entry of a table of numbers.
uint64_t kallsyms_entry(const struct kallsyms_tables *tables, enum kallsyms_table table,
			size_t index);
// The value of KALLSYMS_RELATIVE_BASE, or 0 where the format has none.
uint64_t kallsyms_relative_base(const struct kallsyms_tables *tables);
// The relative base is 0, as in a kernel whose boot code fills it in.
bool kallsyms_base_is_blank(const struct kallsyms_tables *tables);
// `base` is the relative base or, for self-relative entries, the address of the image's first byte.
uint64_t kallsyms_address(const struct kallsyms_tables *tables, uint64_t base, size_t index);

// Takes one symbol's token numbers from the names. Empty if there is no whole record.
static inline struct span kallsyms_take_record(struct span *names, bool has_long_lengths)
{
	if (names->size < 2)
		return SPAN("");
	size_t length = (uint8_t)names->data[0], header = 1;
	if (has_long_lengths && length >= KALLSYMS_LONG_LENGTH)
		length += ((size_t)(uint8_t)names->data[header++] - 1) * KALLSYMS_LONG_LENGTH;
	if (length > names->size - header)
		return SPAN("");
	const struct span record = { names->data + header, length };
	*names = span_between(span_end(record), span_end(*names));
	return record;
}

// From the first record up to the markers.
static inline struct span kallsyms_names(const struct kallsyms_tables *tables)
{
	return span_skip(span_head(tables->image, tables->offsets[KALLSYMS_MARKERS]),
			 tables->offsets[KALLSYMS_NAMES]);
}

// Whether the addresses ascend, the markers match the names, and the name order is complete.
bool kallsyms_tables_agree(const struct kallsyms_tables *tables);
