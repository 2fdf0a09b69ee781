// The loop that fills an index. Every byte of every table passes through it, so it is compiled
// twice: for any processor, and for those with wider vectors.
#pragma once

#include "base/scan.h"
#include "table/index.h"

enum { STARTS_UNROLLED = 4 };

// What a sweep learns besides where the fields start.
struct findings {
	scan_bytes unusual;
	size_t newlines;
};

static inline uint64_t find_separators(const char *window, int8_t separator, struct findings *seen)
{
	uint64_t found = 0, newlines = 0;
#pragma GCC unroll 4
	for (size_t i = 0; i < INDEX_WINDOW; i += SCAN_WIDTH) {
		const scan_bytes bytes = scan_load(window + i);
		const scan_bytes separators = (bytes == separator) | (bytes == '\n');
		found |= (uint64_t)scan_mask(separators) << i;
		newlines |= (uint64_t)scan_mask(bytes == '\n') << i;
		seen->unusual |= (scan_is_unprintable(bytes) ^ separators) | (bytes == '\\') |
				 (bytes == '"');
	}
	seen->newlines += (size_t)__builtin_popcountll(newlines);
	return found;
}

// Writes a few entries whether or not there are that many, which is cheaper than asking.
static inline const char **append_starts(const char **end, const char *after_first,
					 uint64_t separators)
{
	const char **const new_end = end + __builtin_popcountll(separators);
	do {
#pragma GCC unroll 4
		for (size_t i = 0; i < STARTS_UNROLLED; i++) {
			*end++ = after_first + scan_lowest_bit(separators);
			separators &= separators - 1;
		}
	} while (separators);
	return new_end;
}

static inline void sweep(struct field_index *index, struct span lines, int8_t separator)
{
	const char **end = index->starts, **const full = index->starts + index->capacity;
	struct findings seen = { 0 };
	*end++ = lines.data;
	for (const char *window = lines.data; window < span_end(lines) && end < full;
	     window += INDEX_WINDOW)
		end = append_starts(end, window + 1, find_separators(window, separator, &seen));

	for (index->last = end - 1; index->last > index->starts && (*index->last)[-1] != '\n';)
		index->last--;
	index->is_plain = !scan_mask(seen.unusual);
	index->line_count = seen.newlines;
}

void sweep_wide(struct field_index *index, struct span lines, int8_t separator);
