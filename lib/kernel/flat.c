#include "kernel/flat.h"

#include <elf.h>

#include "elf/identity.h"

enum { POINTER_SAMPLES = 2048 };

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
			const uint64_t word =
				load_word(image.data + i, width, tables->format.order);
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
	for (uint64_t head = code->address % KERNEL_PAGE; head <= KERNEL_HEAD_LIMIT;
	     head += KERNEL_PAGE) {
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
		const struct span id =
			notes_build_id(span_head(note, NOTE_LIMIT), 4, tables->format.order);
		if (id.data == rest.data &&
		    !span_search(
			    span_skip(before, before.size - MIN(before.size, (size_t)KERNEL_PAGE)),
			    SPAN(ELFMAG)))
			return id;
	}
	return SPAN("");
}
