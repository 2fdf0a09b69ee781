// The ELF file that libdw gets: the original or, where libdw would be slow on that, a new file with
// only the sections that will be read.
#pragma once

#include <elfutils/libdw.h>

#include "base/buffer.h"
#include "elf/file.h"

enum { IMAGE_KINDS_MAX = 12 };

// An all-zero one is no file.
struct dwarf_image {
	const struct elf_file *file; // the original, or `copy`
	struct elf_file copy;
	struct buffer bytes;
};

// "line" for .debug_line and its older compressed form; empty for a section without DWARF.
static inline struct span dwarf_section_kind(struct span name)
{
	return span_eat(&name, ".debug_") || span_eat(&name, ".zdebug_") ? name : SPAN("");
}

// The section of this kind that has contents, or NULL.
const struct elf_section *dwarf_section(const struct elf_file *file, const char *kind);

// `kinds` are those that will be read, and end in NULL. Given compressed sections, libdw would
// unpack them all, in place. `file` must outlive the image, here and below.
struct error *dwarf_image_init(struct dwarf_image *image, const struct elf_file *file,
			       const char *const *kinds);
// For .eh_frame. libdw overlooks its index if that comes after it, where gold puts it, and then
// builds a tree of all functions.
struct error *eh_frame_image_init(struct dwarf_image *image, const struct elf_file *file);
void dwarf_image_deinit(struct dwarf_image *image);

// NULL if libdw finds nothing to read. Not for several threads; the caller ends it.
static inline Dwarf *dwarf_image_open(const struct dwarf_image *image)
{
	return image->file ? dwarf_begin_elf(image->file->elf, DWARF_C_READ, NULL) : NULL;
}
