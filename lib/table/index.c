#include "table/index.h"

#include "base/memory.h"
#include "base/scan.h"

// Few enough that the index and its lines stay in the nearest cache.
enum { FIELDS_AT_ONCE = 1024, UNROLLED = 4, DELETE = 0x7f };

struct error *field_index_init(struct field_index *index, size_t fields_per_line)
{
	index->capacity = FIELDS_AT_ONCE + 2 * fields_per_line;
	return ALLOCATE(index->starts, index->capacity + INDEX_WINDOW + UNROLLED);
}

void field_index_deinit(struct field_index *index)
{
	free(index->starts);
}

static inline uint64_t find_separators(const char *window, int8_t separator, scan_bytes *unusual)
{
	uint64_t found = 0;
#pragma GCC unroll 4
	for (size_t i = 0; i < INDEX_WINDOW; i += SCAN_WIDTH) {
		const scan_bytes bytes = scan_load(window + i);
		const scan_bytes separators = (bytes == separator) | (bytes == '\n');
		found |= (uint64_t)scan_mask(separators) << i;
		*unusual |= ((bytes < ' ') ^ separators) | (bytes == '\\') | (bytes == '"') |
			    (bytes == DELETE);
	}
	return found;
}

// Writes a few entries whether or not there are that many, which is cheaper than asking.
static inline const char **append_starts(const char **end, const char *window, uint64_t separators)
{
	do {
#pragma GCC unroll 4
		for (size_t i = 0; i < UNROLLED; i++) {
			*end = window + 1 + __builtin_ctzll(separators | UINT64_C(1) << 63);
			end += separators != 0;
			separators &= separators - 1;
		}
	} while (separators);
	return end;
}

void field_index_fill(struct field_index *index, struct span lines, bool splits_at_tabs)
{
	const int8_t separator = splits_at_tabs ? '\t' : '\n';
	const char **end = index->starts, **const full = index->starts + index->capacity;
	scan_bytes unusual = { 0 };
	*end++ = lines.data;
	for (const char *window = lines.data; window < span_end(lines) && end < full;
	     window += INDEX_WINDOW)
		end = append_starts(end, window, find_separators(window, separator, &unusual));

	for (index->last = end - 1; index->last > index->starts && (*index->last)[-1] != '\n';)
		index->last--;
	index->is_plain = !scan_mask(unusual);
}
