#include "disasm/attributes.h"

#include <elf.h>
#include <endian.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SECTION_ATTRIBUTES = SHT_LOPROC + 3, CONTENTS_SIZE_MAX = 256 };

struct file {
	Elf64_Ehdr header;
	Elf64_Shdr sections[3];
	char names[32];
	char contents[CONTENTS_SIZE_MAX];
};

static Elf64_Shdr section(uint32_t type, size_t offset, size_t size)
{
	return (Elf64_Shdr){ .sh_type = htole32(type),
			     .sh_offset = htole64(offset),
			     .sh_size = htole64(size) };
}

int attributes_file(const char *name, struct span attributes, uint16_t elf_machine)
{
	attributes = span_head(attributes, CONTENTS_SIZE_MAX);
	struct file file = {
		.header = {
			.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT },
			.e_type = htole16(ET_REL),
			.e_machine = htole16(elf_machine),
			.e_version = htole32(EV_CURRENT),
			.e_shoff = htole64(offsetof(struct file, sections)),
			.e_ehsize = htole16(sizeof(Elf64_Ehdr)),
			.e_shentsize = htole16(sizeof(Elf64_Shdr)),
			.e_shnum = htole16(3),
			.e_shstrndx = htole16(1),
		},
		.sections[1] = section(SHT_STRTAB, offsetof(struct file, names), sizeof(file.names)),
		.sections[2] = section(SECTION_ATTRIBUTES, offsetof(struct file, contents), attributes.size),
	};
	file.sections[2].sh_name = htole32(1);
	snprintf(file.names + 1, sizeof(file.names) - 1, "%s", name);
	memcpy(file.contents, attributes.data, attributes.size);

	const int fd = memfd_create("attributes", MFD_CLOEXEC);
	if (fd < 0 || pwrite(fd, &file, sizeof(file), 0) == sizeof(file))
		return fd;
	close(fd);
	return -1;
}
