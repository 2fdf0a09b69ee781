#include "elf/entries.h"

struct error *elf_entries_init(struct elf_entries *entries, const struct elf_file *file,
			       const struct elf_section *section)
{
	const struct elf_section *strings = elf_linked_section(file, section);
	TRY(elf_section_check(section));
	TRY(elf_section_check(strings));
	*entries = (struct elf_entries){
		.file = file,
		.bytes = section->bytes,
		.extended_indices = file->sections[section->companion].bytes,
		.strings = strings->bytes,
		.count = section->bytes.size /
			 (file->target.is_64 ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym)),
	};
	return NULL;
}
