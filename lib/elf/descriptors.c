#include "elf/descriptors.h"

struct error *elf_descriptors_init(struct elf_descriptors *descriptors, const struct elf_file *file)
{
	const struct arch *arch = file->target.arch;
	*descriptors = (struct elf_descriptors){ 0 };
	if (arch && arch->descriptor_section)
		descriptors->section = elf_section_named(file, span_of(arch->descriptor_section));
	if (!descriptors->section)
		return NULL;
	const GElf_Shdr *header = &descriptors->section->header;
	return elf_relocations_init(&descriptors->relocations, file, descriptors->section,
				    header->sh_addr, header->sh_addr + header->sh_size);
}

void elf_descriptors_deinit(struct elf_descriptors *descriptors)
{
	elf_relocations_deinit(&descriptors->relocations);
}

bool elf_descriptor_code(const struct elf_descriptors *descriptors, uint64_t descriptor,
			 uint64_t *address, uint32_t *section)
{
	const struct elf_file *file = descriptors->relocations.file;
	const size_t width = elf_word_size(file);
	const struct span bytes =
		span_skip(descriptors->section->bytes,
			  (size_t)(descriptor - descriptors->section->header.sh_addr));
	if (bytes.size < width)
		return false;
	struct elf_relocation relocation = { 0 };
	const uint64_t code =
		elf_relocation_at(&descriptors->relocations, descriptor, &relocation) ?
			relocation.symbol.st_value + relocation.addend :
			load_word(bytes.data, width, file->target.order);
	size_t holder = relocation.section;
	if (file->header.e_type != ET_REL) {
		const struct elf_section *loaded = elf_section_at(file, code);
		holder = loaded ? (size_t)(loaded - file->sections) : 0;
	}
	if (!holder)
		return false;
	*address = code;
	*section = (uint32_t)holder;
	return true;
}
