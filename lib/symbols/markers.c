#include "symbols/markers.h"

struct marked_section {
	const char *name;
	struct span markers[2];
};

#define TEXT_PART(name, stem)                                                            \
	{                                                                                \
		name,                                                                    \
		{                                                                        \
			LITERAL("__" stem "_text_start"), LITERAL("__" stem "_text_end") \
		}                                                                        \
	}
#define LITERAL(text)                  \
	{                              \
		text, sizeof(text) - 1 \
	}

static const struct marked_section marked_sections[] = {
	{ ".text", { LITERAL("_stext"), LITERAL("_etext") } },
	{ ".init.text", { LITERAL("_sinittext"), LITERAL("_einittext") } },
	{ ".rodata", { LITERAL("__start_rodata"), LITERAL("__end_rodata") } },
	{ ".data", { LITERAL("_sdata"), LITERAL("_edata") } },
	{ ".bss", { LITERAL("__bss_start"), LITERAL("__bss_stop") } },
	{ ".data..percpu", { LITERAL("__per_cpu_start"), LITERAL("__per_cpu_end") } },
	TEXT_PART(".noinstr.text", "noinstr"),
	TEXT_PART(".cpuidle.text", "cpuidle"),
	TEXT_PART(".sched.text", "sched"),
	TEXT_PART(".spinlock.text", "lock"),
	TEXT_PART(".kprobes.text", "kprobes"),
	TEXT_PART(".entry.text", "entry"),
	TEXT_PART(".irqentry.text", "irqentry"),
	TEXT_PART(".softirqentry.text", "softirqentry"),
	TEXT_PART(".static_call.text", "static_call"),
	TEXT_PART(".hyp.text", "hyp"),
	TEXT_PART(".idmap.text", "idmap"),
};

enum { MARKED_COUNT = COUNT_OF(marked_sections), QUICK_HASHES = 8192 };

struct marked_range {
	uint64_t edges[2];
	bool found[2];
	uint32_t section; // 0 unless both markers were found, in order
};

// Addresses from `start` up to `end` all lie in `section`.
struct stretch {
	uint64_t start, end;
	uint32_t section;
};

static size_t quick_hash(struct span name)
{
	return ((uint8_t)name.data[2] + name.size * 256 +
		(uint8_t)span_end(name)[-2] * (size_t)67) %
	       QUICK_HASHES;
}

static void find_markers(const struct symtab *table, struct marked_range *ranges)
{
	// Half of a kernel's names start with an underscore; this spares them the comparisons.
	bool may_be_marker[QUICK_HASHES] = { 0 };
	for (size_t i = 0; i < MARKED_COUNT * 2; i++)
		may_be_marker[quick_hash(marked_sections[i / 2].markers[i % 2])] = true;

	for (const struct symbol *symbol = table->symbols, *end = symbol + table->count;
	     symbol < end; symbol++) {
		const struct span name = symbol_name(symbol);
		if (symbol->size || symbol->module || name.size < 3 || name.data[0] != '_' ||
		    !may_be_marker[quick_hash(name)])
			continue;
		for (size_t i = 0; i < MARKED_COUNT * 2; i++) {
			if (span_equal(name, marked_sections[i / 2].markers[i % 2])) {
				ranges[i / 2].edges[i % 2] = symbol->address;
				ranges[i / 2].found[i % 2] = true;
			}
		}
	}
}

static struct stretch stretch_around(const struct marked_range *ranges, uint64_t address)
{
	struct stretch stretch = { .end = UINT64_MAX };
	uint64_t smallest = UINT64_MAX;
	for (const struct marked_range *range = ranges; range < ranges + MARKED_COUNT; range++) {
		if (!range->section)
			continue;
		for (size_t side = 0; side < 2; side++) {
			if (range->edges[side] <= address)
				stretch.start = MAX(stretch.start, range->edges[side]);
			else
				stretch.end = MIN(stretch.end, range->edges[side]);
		}
		const uint64_t size = range->edges[1] - range->edges[0];
		if (address - range->edges[0] < size && size <= smallest) {
			smallest = size;
			stretch.section = range->section;
		}
	}
	return stretch;
}

struct error *symtab_mark_kernel_sections(struct symtab *table)
{
	if (!table->count)
		return NULL;
	struct marked_range ranges[MARKED_COUNT] = { 0 };
	find_markers(table, ranges);
	uint32_t text = 0;
	for (uint32_t i = 0; i < table->section_count && !text; i++)
		if (span_is(table->sections[i], ".text"))
			text = i;
	for (size_t i = 0; i < MARKED_COUNT; i++) {
		struct marked_range *range = &ranges[i];
		const struct span name = span_of(marked_sections[i].name);
		const bool is_wanted =
			!text || (span_ends(name, ".text") && !span_is(name, ".text"));
		if (is_wanted && range->found[0] && range->found[1] &&
		    range->edges[0] < range->edges[1])
			TRY(symtab_add_section(table, name, (struct section_bounds){ 0 },
					       &range->section));
	}

	struct stretch stretch = { 0 };
	for (size_t i = 0; i < table->count; i++) {
		struct symbol *symbol = &table->symbols[i];
		if (symbol->section != text || symbol->module || symbol->flags & SYMBOL_UNDEFINED)
			continue;
		if (symbol->address < stretch.start || symbol->address >= stretch.end)
			stretch = stretch_around(ranges, symbol->address);
		if (stretch.section)
			symbol->section = stretch.section;
	}
	return NULL;
}
