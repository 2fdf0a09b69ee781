#include "fold/c_lookup.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/output.h"
#include "fold/source.h"

static const char table_start[] =
	"\n"
	"/* By start, which counts from the base. Of aliases, the last is preferred. */\n"
	"static const struct @_symbol {\n"
	"\t@_distance start, size;\n"
	"\tunsigned int name : 31, idle : 1;\n"
	"} @_symbols[] = {\n";

static const char shape_start[] =
	"};\n"
	"\n"
	"/* Volatile, so that the code below has one size whatever the table holds. */\n"
	"static const volatile struct {\n"
	"\tuint64_t base;\n"
	"\tsize_t count;\n"
	"\tsize_t reach; /* how far back in the table an enclosing symbol may be */\n"
	"\tconst struct @_symbol *symbols;\n"
	"} @_table = ";

static const char lookup_functions[] =
	", @_symbols };\n"
	"\n"
	"static const struct @_symbol *@_find(uint64_t address)\n"
	"{\n"
	"\tconst struct @_symbol *symbols = @_table.symbols;\n"
	"\tconst uint64_t place = address - @_table.base;\n"
	"\tsize_t low = 0, high = @_table.count, tries = @_table.reach;\n"
	"\twhile (low < high) {\n"
	"\t\tconst size_t middle = low + (high - low) / 2;\n"
	"\t\tif (symbols[middle].start <= place)\n"
	"\t\t\tlow = middle + 1;\n"
	"\t\telse\n"
	"\t\t\thigh = middle;\n"
	"\t}\n"
	"\tfor (; low && tries; low--, tries--)\n"
	"\t\tif (place - symbols[low - 1].start < symbols[low - 1].size)\n"
	"\t\t\treturn &symbols[low - 1];\n"
	"\treturn NULL;\n"
	"}\n"
	"\n"
	"/* The symbol that holds `address`, or NULL. `offset`, unless NULL, gets how far in. */\n"
	"const char *@_lookup(uint64_t address, uint64_t *offset);\n"
	"const char *@_lookup(uint64_t address, uint64_t *offset)\n"
	"{\n"
	"\tconst struct @_symbol *symbol = @_find(address);\n"
	"\tif (symbol && offset)\n"
	"\t\t*offset = address - @_table.base - symbol->start;\n"
	"\treturn symbol ? &@_strings[symbol->name] : NULL;\n"
	"}\n";

static const char idle_function[] = "\n"
				    "int @_is_idle(uint64_t address);\n"
				    "int @_is_idle(uint64_t address)\n"
				    "{\n"
				    "\tconst struct @_symbol *symbol = @_find(address);\n"
				    "\treturn symbol && symbol->idle;\n"
				    "}\n";

// Inclusive, because a symbol may reach the top of the address space.
static uint64_t last_address(struct fold_symbol range)
{
	return range.address + MIN(range.size - 1, UINT64_MAX - range.address);
}

// Of the symbols at one address, an earlier row is preferred, so a later one matters only where it
// reaches further. Those without a size count only if none has one.
static void add_aliases(struct fold_symbols *ranges, const struct fold_symbol *aliases,
			size_t count, uint64_t guessed_size)
{
	struct fold_symbol *added = ranges->items + ranges->count;
	size_t kept = 0;
	for (size_t i = 0; i < count; i++)
		if (aliases[i].size > (kept ? added[kept - 1].size : 0))
			added[kept++] = aliases[i];
	if (!kept && guessed_size) {
		added[0] = aliases[0];
		added[kept++].size = guessed_size;
	}
	for (size_t i = 0; i < kept / 2; i++) {
		const struct fold_symbol preferred = added[i];
		added[i] = added[kept - 1 - i];
		added[kept - 1 - i] = preferred;
	}
	ranges->count += kept;
}

// The symbols that the table can return, each with a size. One without lasts until the next,
// unless it is a mere label within another.
static struct error *choose_ranges(struct fold_symbols *ranges, const struct fold_symbols *symbols)
{
	TRY(ALLOCATE(ranges->items, symbols->count));
	uint64_t covered_to = 0;
	for (size_t first = 0, end = 0; first < symbols->count; first = end) {
		const uint64_t address = symbols->items[first].address;
		while (end < symbols->count && symbols->items[end].address == address)
			end++;
		const bool is_enclosed = first && address <= covered_to;
		const uint64_t gap =
			end < symbols->count ? symbols->items[end].address - address : 1;
		const size_t widest = ranges->count;
		add_aliases(ranges, &symbols->items[first], end - first, is_enclosed ? 0 : gap);
		if (ranges->count > widest)
			covered_to = MAX(covered_to, last_address(ranges->items[widest]));
	}
	return NULL;
}

static size_t find_reach(const struct fold_symbols *ranges)
{
	size_t reach = 0;
	for (size_t i = 0, oldest = 0; i < ranges->count; i++) {
		while (last_address(ranges->items[oldest]) < ranges->items[i].address)
			oldest++;
		reach = MAX(reach, i - oldest + 1);
	}
	return reach;
}

static bool fits_32_bits(const struct fold_symbols *ranges, uint64_t base)
{
	for (size_t i = 0; i < ranges->count; i++)
		if (last_address(ranges->items[i]) - base >= UINT32_MAX)
			return false;
	return true;
}

static void put_range(struct fold_symbol range, uint64_t base, uint32_t name, struct buffer *out)
{
	buffer_put_string(out, "\t{ 0x");
	buffer_put_hex(out, range.address - base);
	buffer_put_string(out, ", 0x");
	buffer_put_hex(out, last_address(range) - range.address + 1);
	buffer_put_string(out, ", ");
	buffer_put_decimal(out, name);
	buffer_put_string(out, range.is_idle ? ", 1 },\n" : ", 0 },\n");
}

struct error *c_put_lookup(const struct fold_symbols *symbols, const uint32_t *offsets,
			   size_t width, const char *prefix, struct buffer *out)
{
	CLEANUP(fold_symbols_deinit) struct fold_symbols ranges = { 0 };
	TRY(choose_ranges(&ranges, symbols));
	const uint64_t base = symbols->count ? symbols->items[0].address : 0;

	buffer_printf(out, "\ntypedef uint%d_t %s_distance;\n",
		      fits_32_bits(&ranges, base) ? 32 : 64, prefix);
	source_put_template(out, table_start, prefix);
	for (size_t i = 0; i < ranges.count; i++) {
		put_range(ranges.items[i], base, offsets[ranges.items[i].row * width], out);
		TRY(output_spill(out));
	}
	buffer_put_string(out, ranges.count ? "" : "\t{ 0, 0, 0, 0 },\n");
	source_put_template(out, shape_start, prefix);
	buffer_printf(out, "{ 0x%" PRIx64 ", %zu, %zu", base, ranges.count, find_reach(&ranges));
	source_put_template(out, lookup_functions, prefix);
	if (symbols->idle_column != NO_COLUMN)
		source_put_template(out, idle_function, prefix);
	return NULL;
}
