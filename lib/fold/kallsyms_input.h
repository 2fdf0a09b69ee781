// The symbols that go into kallsyms tables, and how their addresses are stored.
#pragma once

#include "fold/pool.h"
#include "fold/symbols.h"
#include "kernel/kallsyms_format.h"
#include "table/reader.h"

// An all-zero input is empty.
struct kallsyms_input {
	struct fold_symbols symbols; // by address
	struct pool records; // by row: the type letter, then the name
	uint64_t base;
};

struct error *kallsyms_input_read(struct kallsyms_input *input, struct table_reader *reader,
				  const char *name_column);
void kallsyms_input_deinit(struct kallsyms_input *input);

// Checks that the format's encoding holds every address, and sets the base. With the encoding
// KALLSYMS_ENCODING_LIMIT, first chooses the most compact one that loses nothing.
struct error *kallsyms_input_fit(struct kallsyms_input *input, struct kallsyms_format *format);

static inline struct span kallsyms_input_record(const struct kallsyms_input *input, size_t index)
{
	return pool_get(&input->records, input->symbols.items[index].row);
}

static inline struct span kallsyms_input_name(const struct kallsyms_input *input, size_t index)
{
	return span_skip(kallsyms_input_record(input, index), 1);
}

// Whether KALLSYMS_ABSOLUTE_PERCPU stores this address as it is.
static inline bool kallsyms_is_percpu(uint64_t address)
{
	return address <= INT32_MAX;
}
