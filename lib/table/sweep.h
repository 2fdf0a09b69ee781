// The loop that fills an index. Every byte of every table passes through it, so it is compiled
// twice: for any processor, and for those with wider vectors.
#pragma once

#include "base/scan.h"
#include "table/index.h"

enum { STARTS_UNROLLED = 4 };

static inline uint64_t find_separators(const char *window, int8_t separator, scan_bytes *usual)
{
	uint64_t found = 0;
#pragma GCC unroll 4
	for (size_t i = 0; i < INDEX_WINDOW; i += SCAN_WIDTH) {
		const scan_bytes bytes = scan_load(window + i);
		const scan_bytes separators = (bytes == separator) | (bytes == '\n');
		found |= (uint64_t)scan_mask(separators) << i;
		*usual &= (scan_is_plain(bytes) | separators) & ~(bytes == '"');
	}
	return found;
}

// Writes a few entries whether or not there are that many, which is cheaper than asking.
static inline const char **append_starts(const char **end, const char *window, uint64_t separators)
{
	const char **const new_end = end + __builtin_popcountll(separators);
	do {
#pragma GCC unroll 4
		for (size_t i = 0; i < STARTS_UNROLLED; i++) {
			*end++ = window + 1 + __builtin_ctzll(separators | UINT64_C(1) << 63);
			separators &= separators - 1;
		}
	} while (separators);
	return new_end;
}

static inline void sweep(struct field_index *index, struct span lines, int8_t separator)
{
	const char **end = index->starts, **const full = index->starts + index->capacity;
	scan_bytes usual = ~(scan_bytes){ 0 };
	*end++ = lines.data;
	for (const char *window = lines.data; window < span_end(lines) && end < full;
	     window += INDEX_WINDOW)
		end = append_starts(end, window, find_separators(window, separator, &usual));

	for (index->last = end - 1; index->last > index->starts && (*index->last)[-1] != '\n';)
		index->last--;
	index->is_plain = !scan_mask(~usual);
}

void sweep_wide(struct field_index *index, struct span lines, int8_t separator);
