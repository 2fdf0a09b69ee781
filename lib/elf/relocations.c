#include "elf/relocations.h"

static Elf_Data *data_of(const struct elf_file *file, size_t section)
{
	return elf_getdata(elf_getscn(file->elf, section), NULL);
}

static bool read_entry(Elf_Data *data, uint32_t index, GElf_Rela *entry)
{
	GElf_Rel plain;
	if (data->d_type == ELF_T_RELA)
		return gelf_getrela(data, (int)index, entry);
	if (!gelf_getrel(data, (int)index, &plain))
		return false;
	*entry = (GElf_Rela){ .r_offset = plain.r_offset, .r_info = plain.r_info };
	return true;
}

struct error *elf_relocations_init(struct elf_relocations *relocations, const struct elf_file *file,
				   const struct elf_section *section, uint64_t low, uint64_t high)
{
	*relocations = (struct elf_relocations){ .file = file };
	for (size_t i = 1; i < file->section_count; i++) {
		const GElf_Shdr *header = &file->sections[i].header;
		const bool applies =
			file->header.e_type == ET_REL ?
				section && header->sh_info == section - file->sections :
				header->sh_flags & SHF_ALLOC;
		if (!applies || (header->sh_type != SHT_RELA && header->sh_type != SHT_REL))
			continue;
		Elf_Data *data;
		TRY(elf_section_data(file, &file->sections[i], &data));
		GElf_Rela entry;
		for (uint32_t index = 0; read_entry(data, index, &entry); index++) {
			if (entry.r_offset < low || entry.r_offset > high)
				continue;
			TRY(GROW(relocations->items, relocations->capacity,
				 relocations->count + 1));
			relocations->items[relocations->count++] =
				(struct sort_item){ entry.r_offset, (uint64_t)i << 32 | index };
		}
	}
	return sort_by_key(relocations->items, relocations->count);
}

void elf_relocations_deinit(struct elf_relocations *relocations)
{
	free(relocations->items);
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
	if (!item)
		return false;
	const struct elf_file *file = relocations->file;
	const GElf_Shdr *header = &file->sections[item->value >> 32].header;
	GElf_Rela entry;
	if (!read_entry(data_of(file, item->value >> 32), (uint32_t)item->value, &entry))
		return false;
	*relocation = (struct elf_relocation){ .addend = (uint64_t)entry.r_addend,
					       .has_addend = header->sh_type == SHT_RELA,
					       .has_symbol = GELF_R_SYM(entry.r_info) };
	if (!relocation->has_symbol)
		return true;
	if (!gelf_getsym(data_of(file, header->sh_link), (int)GELF_R_SYM(entry.r_info),
			 &relocation->symbol))
		return false;
	relocation->symbol_name =
		elf_string(elf_linked_strings(file, &file->sections[header->sh_link]),
			   relocation->symbol.st_name);
	return true;
}
