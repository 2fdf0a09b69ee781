// An entry is two words, the place and the symbol with the type, then perhaps the addend.
#include "elf/relocations.h"

#include "elf/entries.h"

static size_t entry_size(const struct elf_file *file, const struct elf_section *section)
{
	return elf_word_size(file) * (section->header.sh_type == SHT_RELA ? 3U : 2U);
}

static struct error *add_section(struct elf_relocations *relocations, uint64_t number, uint64_t low,
				 uint64_t high)
{
	const struct elf_file *file = relocations->file;
	const struct elf_section *section = &file->sections[number];
	if (!elf_is_relocation_section(section))
		return NULL;
	TRY(elf_section_check(section));
	const size_t size = entry_size(file, section);
	const size_t count = MIN(section->bytes.size / size, (size_t)UINT32_MAX);
	for (size_t i = 0; i < count; i++) {
		const uint64_t place = load_word(section->bytes.data + i * size,
						 elf_word_size(file), file->target.order);
		if (place < low || place > high)
			continue;
		TRY(GROW(relocations->items, relocations->capacity, relocations->count + 1));
		relocations->items[relocations->count++] =
			(struct sort_item){ place, number << 32 | i };
	}
	return NULL;
}

struct error *elf_relocations_init(struct elf_relocations *relocations, const struct elf_file *file,
				   const struct elf_section *section, uint64_t low, uint64_t high)
{
	*relocations = (struct elf_relocations){ .file = file };
	if (file->header.e_type == ET_REL) {
		for (size_t i = section ? section->companion : 0; i;
		     i = file->sections[i].companion)
			TRY(add_section(relocations, i, low, high));
	} else {
		for (size_t i = 1; i < file->section_count; i++)
			if (file->sections[i].header.sh_flags & SHF_ALLOC)
				TRY(add_section(relocations, i, low, high));
	}
	return sort_by_key(relocations->items, relocations->count);
}

void elf_relocations_deinit(struct elf_relocations *relocations)
{
	free(relocations->items);
}

static size_t symbol_number(struct target target, const char *info)
{
	if (!target.is_64)
		return ELF32_R_SYM(load_u32(info, target.order));
	if (target.arch && target.arch->relocation_symbol_comes_first)
		return load_u32(info, target.order);
	return ELF64_R_SYM(load_u64(info, target.order));
}

static bool read_symbol(const struct elf_file *file, const struct elf_section *table, size_t number,
			struct elf_relocation *relocation)
{
	struct elf_entries entries = { 0 };
	error_destroy(elf_entries_init(&entries, file, table));
	if (number >= entries.count)
		return false;
	const struct elf_entry entry = elf_entry_at(&entries, number);
	relocation->symbol = entry.symbol;
	relocation->section = entry.section;
	relocation->symbol_name = elf_string(entries.strings, entry.symbol.st_name);
	return true;
}

bool elf_relocation_numbered(const struct elf_relocations *relocations, size_t item,
			     struct elf_relocation *relocation)
{
	const struct elf_file *file = relocations->file;
	const uint64_t value = relocations->items[item].value;
	const struct elf_section *section = &file->sections[value >> 32];
	const size_t width = elf_word_size(file);
	const char *entry = section->bytes.data + (uint32_t)value * entry_size(file, section);
	const size_t number = symbol_number(file->target, entry + width);
	*relocation = (struct elf_relocation){ .has_addend = section->header.sh_type == SHT_RELA,
					       .has_symbol = number };
	if (relocation->has_addend)
		relocation->addend = (uint64_t)sign_extend(
			load_word(entry + 2 * width, width, file->target.order),
			8 * (uint32_t)width);
	return !number || read_symbol(file, elf_linked_section(file, section), number, relocation);
}

static int compare_places(const void *place, const void *item)
{
	return COMPARE(*(const uint64_t *)place, ((const struct sort_item *)item)->key);
}

bool elf_relocation_at(const struct elf_relocations *relocations, uint64_t place,
		       struct elf_relocation *relocation)
{
	if (!relocations->count)
		return false;
	const struct sort_item *item = bsearch(&place, relocations->items, relocations->count,
					       sizeof(*item), compare_places);
	return item && elf_relocation_numbered(relocations, (size_t)(item - relocations->items),
					       relocation);
}
