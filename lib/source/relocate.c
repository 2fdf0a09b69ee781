#include "source/relocate.h"

#include <sys/mman.h>

#include "base/file.h"

static int find_no_file(Dwfl_Module *module, void **user_data, const char *name, Dwarf_Addr base,
			const char *path, const char *link, GElf_Word checksum, char **found)
{
	(void)module, (void)user_data, (void)name, (void)base;
	(void)path, (void)link, (void)checksum, (void)found;
	return -1;
}

// libdwfl unpacks sections and removes the relocations that it applies. Where it cannot, it says
// nothing.
static bool is_ready(const struct elf_file *file, const char *kind)
{
	const struct elf_section *wanted = dwarf_section(file, kind);
	for (size_t i = 1; wanted && i < file->section_count; i++) {
		const struct elf_section *section = &file->sections[i];
		if ((span_starts(section->name, ".rel") || span_starts(section->name, ".crel")) &&
		    section->header.sh_info == (size_t)(wanted - file->sections) &&
		    section->header.sh_size)
			return false;
	}
	return !wanted || !(wanted->header.sh_flags & SHF_COMPRESSED);
}

struct error *relocate_dwarf(const struct elf_file *file, const char *const *kinds, Dwfl **owner,
			     struct dwarf_image *image)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = find_no_file,
		.section_address = dwfl_offline_section_address,
	};
	*owner = dwfl_begin(&callbacks);
	if (!*owner)
		return error_no_memory();

	AUTO_CLOSE int fd = memfd_create("relocatable", MFD_CLOEXEC);
	if (fd < 0)
		return error_errno("memfd_create");
	TRY(file_write(fd, file->bytes, "a copy in memory"));

	Dwfl_Module *module = dwfl_report_offline(*owner, "", "", fd);
	if (!module)
		return error_create("cannot lay out the sections: %s", dwfl_errmsg(-1));
	fd = -1; // now the module's
	dwfl_report_end(*owner, NULL, NULL);
	Dwarf_Addr bias;
	Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);
	if (!dwarf)
		return NULL;
	// Given a handle, elf_begin() adds a reference to it.
	TRY(elf_file_init(&image->copy, elf_begin(-1, ELF_C_READ, dwarf_getelf(dwarf))));
	for (; *kinds; kinds++)
		if (!is_ready(&image->copy, *kinds))
			return NULL;
	image->file = &image->copy;
	return NULL;
}
