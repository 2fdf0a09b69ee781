#include "symbols/names.h"

#include "arch.h"

bool name_is_label(struct span name)
{
	switch (name.size ? name.data[0] : 0) {
	case '$':
		return arch_mapping_letter(NULL, name);
	case '.':
		return span_starts(name, ".L") || span_starts(name, ".klp.sym.");
	case 'L':
		return span_starts(name, "L0\001");
	default:
		return false;
	}
}

bool name_is_padding(struct span name)
{
	return span_starts(name, "__pfx_") || span_starts(name, "__cfi_");
}

// Wider patterns would catch functions, such as __stop_cpus and __end_swap_bio_read.
bool name_is_end_marker(struct span name)
{
	if (!span_eat(&name, "_"))
		return span_equal(name, SPAN("etext"));
	if (span_eat(&name, "_"))
		return span_ends(name, "_text_end") || span_equal(name, SPAN("init_end")) ||
		       span_equal(name, SPAN("etext")) || span_equal(name, SPAN("bss_stop")) ||
		       span_equal(name, SPAN("exittext_end")) ||
		       span_equal(name, SPAN("end_rodata"));
	return span_equal(name, SPAN("etext")) || span_equal(name, SPAN("einittext")) ||
	       span_equal(name, SPAN("eexittext")) || span_equal(name, SPAN("edata")) ||
	       span_equal(name, SPAN("end"));
}

struct span name_without_version(struct span name)
{
	const char *at = span_find(name, '@');
	// A linker's stub is named after its target, version and all.
	if (!at || at == name.data || span_ends(name, "@plt") ||
	    span_search(name, SPAN(".plt_call.")))
		return name;
	return span_between(name.data, at);
}

// A name such as linker scripts give. It only loses ties, so a function may look like one.
static bool looks_like_marker(struct span name)
{
	if (span_eat(&name, "__"))
		return span_starts(name, "start_") || span_starts(name, "stop_") ||
		       span_starts(name, "end_") || span_ends(name, "_start") ||
		       span_ends(name, "_end") || span_ends(name, "_begin");
	return span_is(name, "_text") || span_is(name, "_stext") || span_is(name, "_sinittext") ||
	       span_is(name, "_sdata");
}

static size_t leading_underscores(struct span name)
{
	size_t count = 0;
	while (count < name.size && name.data[count] == '_')
		count++;
	return count;
}

// The tests that count most are in the highest bits.
static uint32_t merit(const struct symbol *symbol)
{
	const struct span name = symbol_name(symbol);
	const char type = symbol->type;
	const bool tests[] = {
		symbol->size > 0,
		symbol->size || !name_is_end_marker(name),
		!name_is_padding(name),
		symbol->size || !looks_like_marker(name),
		symbol_type_is_code(type),
		(type | 0x20) != 'w' && (type | 0x20) != 'v',
		(type >= 'A' && type <= 'Z') || type == 'i' || type == 'u',
	};
	uint32_t bits = 0;
	for (size_t i = 0; i < COUNT_OF(tests); i++)
		bits = bits << 1 | tests[i];
	return bits << 8 | (uint32_t)(UINT8_MAX - MIN(leading_underscores(name), UINT8_MAX));
}

bool symbol_is_preferred(const struct symbol *a, const struct symbol *b)
{
	const uint32_t merit_a = merit(a), merit_b = merit(b);
	if (merit_a != merit_b)
		return merit_a > merit_b;
	if (a->name_size != b->name_size)
		return a->name_size > b->name_size;
	const int order = span_compare(symbol_name(a), symbol_name(b));
	return order ? order < 0 : a->size > b->size;
}
