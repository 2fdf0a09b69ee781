#include "kernel/relocated.h"

#include <elf.h>

#include "base/memory.h"

enum {
	RECORD_SIZE = sizeof(Elf64_Rela),
	SYMBOL_SIZE = sizeof(Elf64_Sym),
	TYPE_LIMIT = 2048,
	CANDIDATE_LIMIT = 1024,
};

// A record whose place would be the base's if the image started at `load_address`.
struct candidate {
	uint64_t load_address, base;
	uint64_t symbol; // 0 once it is confirmed
};

struct candidates {
	struct candidate items[CANDIDATE_LIMIT];
	size_t count;
};

static uint64_t word_at(const struct kallsyms_tables *tables, size_t offset)
{
	return load_u64(tables->image.data + offset, tables->format.order);
}

static bool is_relative_relocation(const struct arch *arch, uint64_t info)
{
	for (const struct arch *const *known = arch_registry; info && *known; known++)
		if ((!arch || arch == *known) && info == (*known)->relative_relocation)
			return true;
	return false;
}

// Relative records are in order of place. Nothing else in the kallsyms tables is relocated, whereas
// a record that fits by chance has neighbours close by.
static bool is_isolated(const struct kallsyms_tables *tables, size_t record, uint64_t load_address)
{
	const size_t neighbours[] = { record - RECORD_SIZE, record + RECORD_SIZE };
	for (size_t i = 0; i < COUNT_OF(neighbours); i++)
		if (neighbours[i] <= tables->image.size - RECORD_SIZE &&
		    word_at(tables, neighbours[i]) - load_address - tables->start <
			    tables->end - tables->start)
			return false;
	return true;
}

// The source says `_text + N`. A linker makes that a relative record, or leaves the symbol in.
static void find_candidates(const struct kallsyms_tables *tables, const struct arch *arch,
			    struct candidates *found)
{
	const size_t slot = tables->offsets[KALLSYMS_RELATIVE_BASE];
	for (size_t record = slot % 8; record + RECORD_SIZE <= tables->image.size; record += 8) {
		const uint64_t start = word_at(tables, record) - slot;
		if (start % KERNEL_PAGE || found->count == CANDIDATE_LIMIT)
			continue;
		const uint64_t info = word_at(tables, record + 8),
			       addend = word_at(tables, record + 16);
		const uint64_t symbol = ELF64_R_SYM(info);
		if (is_relative_relocation(arch, info) && addend - start <= KERNEL_HEAD_LIMIT &&
		    is_isolated(tables, record, start))
			found->items[found->count++] = (struct candidate){ start, addend, 0 };
		else if (symbol && symbol < tables->image.size / SYMBOL_SIZE && start &&
			 ELF64_R_TYPE(info) - 1 < TYPE_LIMIT && addend <= KERNEL_HEAD_LIMIT)
			found->items[found->count++] =
				(struct candidate){ start, start + addend, symbol };
	}
}

// Whether the symbol at `entry` has this number: counting back must end at a table's null entry.
static bool is_symbol_number(struct span image, size_t entry, uint64_t number)
{
	if (number > entry / SYMBOL_SIZE)
		return false;
	const struct span table = span_skip(image, entry - (size_t)number * SYMBOL_SIZE);
	return is_all_zero(span_head(table, SYMBOL_SIZE)) &&
	       !is_all_zero(
		       span_head(span_skip(table, SYMBOL_SIZE), offsetof(Elf64_Sym, st_value)));
}

// The right record's symbol has the load address for its value.
static void confirm_symbols(const struct kallsyms_tables *tables, struct candidates *found)
{
	for (size_t entry = tables->start % 8; entry + SYMBOL_SIZE <= tables->image.size;
	     entry += 8) {
		const uint64_t value = word_at(tables, entry + offsetof(Elf64_Sym, st_value));
		const uint8_t info =
			(uint8_t)tables->image.data[entry + offsetof(Elf64_Sym, st_info)];
		if (!value || value % KERNEL_PAGE || ELF64_ST_BIND(info) != STB_GLOBAL)
			continue;
		for (size_t i = 0; i < found->count; i++)
			if (found->items[i].load_address == value &&
			    is_symbol_number(tables->image, entry, found->items[i].symbol))
				found->items[i].symbol = 0;
	}
}

static const struct candidate *only_confirmed(const struct candidates *found)
{
	const struct candidate *confirmed = NULL;
	for (size_t i = 0; i < found->count; i++) {
		if (found->items[i].symbol)
			continue;
		if (confirmed)
			return NULL;
		confirmed = &found->items[i];
	}
	return confirmed;
}

bool kallsyms_relocated_base(const struct kallsyms_tables *tables, const struct arch *arch,
			     uint64_t *base, uint64_t *load_address)
{
	struct candidates found = { 0 };
	find_candidates(tables, arch, &found);
	if (!only_confirmed(&found))
		confirm_symbols(tables, &found);
	const struct candidate *record = only_confirmed(&found);
	if (!record)
		return false;
	*base = record->base;
	*load_address = record->load_address;
	return true;
}
