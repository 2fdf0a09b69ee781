// Compressed sections. libelf would unpack them by changing the file, on one thread.
#pragma once

#include "compress/sized.h"
#include "elf/file.h"

// By the gABI's flag, or by GNU's older naming.
static inline bool elf_section_is_compressed(const struct elf_section *section)
{
	return section->header.sh_flags & SHF_COMPRESSED || span_starts(section->name, ".zdebug_");
}

// What a compressed section holds. Its size is plausible. The caller adds the section's name.
struct error *elf_section_stream(const struct elf_file *file, const struct elf_section *section,
				 struct sized_stream *stream);
