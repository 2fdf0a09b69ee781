// What the files of this folder share.
#pragma once

#include "base/contents.h"
#include "kernel/tables.h"
#include "object/object.h"

// A kernel that is not in an ELF file.
struct flat_image {
	struct kallsyms_tables tables;
	// Its container shows that nothing comes before the kernel's first byte.
	bool starts_at_text;
	bool is_located;
	uint64_t load_address;
};

struct object {
	char *name;
	struct file_contents contents;
	// The innermost layer that had to be unpacked, if any did.
	struct buffer unpacked;
	// What is left once all containers are off.
	struct span bytes;

	enum object_kind kind;
	struct target target;
	struct span build_id;
	struct elf_file elf;
	struct flat_image flat;

	// MiniDebugInfo, once symbols have been read.
	struct buffer mini_bytes;
	struct elf_file mini;
};

// Takes off containers until it is clear what `object->contents` is.
struct error *object_recognise(struct object *object);
// Adds the symbols of each member, with the member's name as their module.
struct error *archive_add_symbols(const struct object *object, const struct symbol_request *request,
				  struct symtab *table);
// Each fills an empty table from embedded kallsyms tables. It stays empty if there are none.
struct error *flat_read_kallsyms(struct object *object, const struct symbol_request *request,
				 struct symtab *table);
struct error *elf_read_kallsyms(const struct elf_file *file, const struct symbol_request *request,
				struct symtab *table);
struct error *error_no_kallsyms(void) MAKES_ERROR;
