// A table's columns, found by name in any case.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/span.h"

// An optional column that is absent. Reading it gives an empty field.
#define NO_COLUMN SIZE_MAX

struct table_column {
	struct span name;
	bool is_read; // somebody looked it up, so its fields are interpreted, not only passed on
};

// An input with no lines at all has no columns.
struct table_header {
	const char *file;
	uint64_t line_number;
	char *line;
	struct table_column *columns;
	size_t count;
	// By a name's first byte, a bit for each size (modulo 64): rules out most rows as headers.
	uint64_t name_sizes[256];
};

size_t table_count_fields(struct span line);

struct error *table_header_init(struct table_header *header, struct span line);
void table_header_deinit(struct table_header *header);

// The first column of that name, or NO_COLUMN. For columns that are written, not read.
size_t table_position(const struct table_header *header, struct span name);
// Two columns of the wanted name are an error.
struct error *table_optional(struct table_header *header, const char *name, size_t *column);
// A missing column is an error that lists those found.
struct error *table_require(struct table_header *header, const char *name, size_t *column);

// NULL if `line` repeats the header; otherwise an error that shows both.
struct error *table_header_check_repeat(const struct table_header *header, struct span line);
// Whether each field of `line` names a column, in whatever order.
bool table_header_resembles(const struct table_header *header, struct span line);

static inline bool table_header_may_have(const struct table_header *header, struct span name)
{
	return name.size && header->name_sizes[(uint8_t)name.data[0]] >> (name.size % 64) & 1;
}
