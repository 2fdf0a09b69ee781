#include "source/relocate.h"

#include <sys/mman.h>

#include "base/file.h"
#include "source/sections.h"

static int find_no_file(Dwfl_Module *module, void **user_data, const char *name, Dwarf_Addr base,
			const char *path, const char *link, GElf_Word checksum, char **found)
{
	(void)module, (void)user_data, (void)name, (void)base;
	(void)path, (void)link, (void)checksum, (void)found;
	return -1;
}

// libdwfl removes the relocations that it applies, and passes over the others in silence.
static bool is_fully_relocated(Elf *elf)
{
	for (struct section_walk walk = { .elf = elf }; section_walk_next(&walk);) {
		struct span target = walk.name;
		if ((span_eat(&target, ".rela") || span_eat(&target, ".rel") ||
		     span_eat(&target, ".crel")) &&
		    is_needed_dwarf_section(target) && walk.header.sh_size)
			return false;
	}
	return true;
}

struct error *relocate_dwarf(Elf *elf, Dwfl **owner, Elf **copy)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = find_no_file,
		.section_address = dwfl_offline_section_address,
	};
	*copy = NULL;
	*owner = dwfl_begin(&callbacks);
	if (!*owner)
		return error_no_memory();

	struct span bytes = { 0 };
	bytes.data = elf_rawfile(elf, &bytes.size);
	AUTO_CLOSE int fd = memfd_create("relocatable", MFD_CLOEXEC);
	if (fd < 0)
		return error_errno("memfd_create");
	TRY(file_write(fd, bytes, "a copy in memory"));

	Dwfl_Module *module = dwfl_report_offline(*owner, "", "", fd);
	if (!module)
		return error_create("cannot lay out the sections: %s", dwfl_errmsg(-1));
	fd = -1; // now the module's
	dwfl_report_end(*owner, NULL, NULL);
	Dwarf_Addr bias;
	Dwarf *dwarf = dwfl_module_getdwarf(module, &bias);
	if (dwarf && is_fully_relocated(dwarf_getelf(dwarf)))
		*copy = dwarf_getelf(dwarf);
	return NULL;
}
