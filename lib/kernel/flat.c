#include "kernel/flat.h"

#include <elf.h>

#include "elf/identity.h"

enum {
	PAGE = 4096,
	// How far into the image its first symbol can be.
	HEAD_LIMIT = 4 << 20,
	RELA_SIZE = sizeof(Elf64_Rela),
	POINTER_SAMPLES = 2048,
};

static bool is_relative_relocation(const struct arch *arch, uint64_t info)
{
	if (arch)
		return info == arch->relative_relocation;
	for (const struct arch *const *known = arch_registry; *known; known++)
		if (info == (*known)->relative_relocation)
			return true;
	return false;
}

// Records are in order of place. Nothing else in the kallsyms tables is relocated, whereas a record
// that fits by chance has neighbours close by.
static bool has_neighbour_in_tables(const struct kallsyms_tables *tables, size_t record,
				    uint64_t load_address)
{
	const size_t neighbours[] = { record - RELA_SIZE, record + RELA_SIZE };
	for (size_t i = 0; i < COUNT_OF(neighbours); i++) {
		if (neighbours[i] > tables->image.size - RELA_SIZE)
			continue;
		const uint64_t place = load_u64(tables->image.data + neighbours[i], tables->format.order);
		if (place - load_address - tables->start < tables->end - tables->start)
			return true;
	}
	return false;
}

bool flat_base_from_relocation(const struct kallsyms_tables *tables, const struct arch *arch,
			       uint64_t *base, uint64_t *load_address)
{
	const struct span image = tables->image;
	const enum byte_order order = tables->format.order;
	const size_t slot = tables->offsets[KALLSYMS_RELATIVE_BASE];
	size_t matches = 0;
	for (size_t record = slot % 8; record + RELA_SIZE <= image.size; record += 8) {
		const uint64_t start = load_u64(image.data + record, order) - slot;
		if (start % PAGE)
			continue;
		const uint64_t info = load_u64(image.data + record + 8, order);
		const uint64_t addend = load_u64(image.data + record + 16, order);
		if (!info || addend - start > HEAD_LIMIT || !is_relative_relocation(arch, info) ||
		    has_neighbour_in_tables(tables, record, start))
			continue;
		matches++;
		*base = addend;
		*load_address = start;
	}
	return matches == 1;
}

static bool starts_string(struct span image, uint64_t offset)
{
	enum { LETTERS = 4 };
	if (!offset || offset >= image.size - LETTERS || image.data[offset - 1])
		return false;
	for (size_t i = 0; i < LETTERS; i++)
		if (image.data[offset + i] < '_' || image.data[offset + i] > 'z')
			return false;
	return true;
}

// The first pointer past the code in each stretch of the image, so that no one array decides.
static size_t sample_pointers(const struct kallsyms_tables *tables, uint64_t code_end,
			      uint64_t pointers[static POINTER_SAMPLES])
{
	const struct span image = tables->image;
	const size_t width = tables->format.word_size;
	const size_t stretch = (size_t)align_up(image.size / POINTER_SAMPLES + 1, width);
	size_t count = 0;
	for (size_t start = tables->start % width; start < image.size; start += stretch) {
		for (size_t i = start; i + width <= MIN(start + stretch, image.size); i += width) {
			const uint64_t word = load_word(image.data + i, width, tables->format.order);
			if (word - code_end < image.size) {
				pointers[count++] = word;
				break;
			}
		}
	}
	return count;
}

bool flat_load_address_from_pointers(const struct kallsyms_tables *tables,
				     const struct symtab *table, uint64_t *load_address)
{
	const struct symbol *code = symtab_find(table, SPAN("_stext"), SPAN(""));
	const struct symbol *code_end = symtab_find(table, SPAN("_etext"), SPAN(""));
	if (!code || !code_end)
		return false;
	uint64_t pointers[POINTER_SAMPLES];
	const size_t count = sample_pointers(tables, code_end->address, pointers);
	size_t best = 0, second = 0;
	for (uint64_t head = code->address % PAGE; head <= HEAD_LIMIT; head += PAGE) {
		size_t hits = 0;
		for (size_t i = 0; i < count; i++)
			hits += starts_string(tables->image, pointers[i] - (code->address - head));
		second = MAX(second, MIN(hits, best));
		if (hits > best) {
			best = hits;
			*load_address = code->address - head;
		}
	}
	return best > 2 * second + 8;
}

// The kernel's notes follow its read-only data. So may the vDSO's, just after an ELF header.
struct span flat_build_id(const struct kallsyms_tables *tables)
{
	enum { NOTE_HEADER = sizeof(Elf32_Nhdr), NOTE_LIMIT = 64 };
	const struct span owner = { "GNU", 4 };
	struct span rest = span_skip(tables->image, tables->end);
	for (const char *found; (found = span_search(rest, owner));) {
		rest = span_between(found + owner.size, span_end(rest));
		const struct span before = span_between(tables->image.data, found);
		const struct span note = span_skip(tables->image, before.size - NOTE_HEADER);
		const struct span id = notes_build_id(span_head(note, NOTE_LIMIT), 4, tables->format.order);
		if (id.data == rest.data &&
		    !span_search(span_skip(before, before.size - MIN(before.size, (size_t)PAGE)), SPAN(ELFMAG)))
			return id;
	}
	return SPAN("");
}
