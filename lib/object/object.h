// Any file that holds symbols or code, recognised by its content and unpacked if need be.
#pragma once

#include "elf/file.h"
#include "symbols/symtab.h"

enum object_kind {
	OBJECT_ELF, // also a compressed module, and kcore
	OBJECT_ARCHIVE, // a static library
	OBJECT_KERNEL_IMAGE, // its symbols are in embedded kallsyms tables
	OBJECT_TEXT, // kallsyms, System.map, nm's output, a JIT map or a table from ksym-extract
};

struct object;

struct error *object_open(const char *path, struct object **object);
// `fd` stays the caller's. `name` is for messages.
struct error *object_open_fd(int fd, const char *name, struct object **object);
void object_destroy(struct object *object);
DEFINE_AUTO(object)

enum object_kind object_kind(const struct object *object);
struct target object_target(const struct object *object);
// The ELF file, if there is one: also the one inside a boot image.
Elf *object_elf(const struct object *object);
// That file's headers; all zero if there is none.
const struct elf_file *object_headers(const struct object *object);
// Raw bytes from the file's own note; empty if it has none.
struct span object_build_id(const struct object *object);
// The name in .gnu_debuglink; empty if it has none.
struct span object_debug_link(const struct object *object);
// Whether `debug` holds this object's debug information, by build id or the link's checksum.
bool object_is_debug_file(const struct object *object, const struct object *debug);

// The address at which a byte of the file is loaded. Segments match on file size.
bool object_address_of_offset(const struct object *object, uint64_t file_offset, uint64_t *address);
// The bytes from `address` to the end of what holds it; empty if nothing does. `section` counts
// only where addresses are relative to sections. A flat image needs object_symbols() first.
struct span object_code(const struct object *object, struct span section, uint64_t address);

// Every symbol that can name code: the best table of the file or of `debug` (which may be NULL),
// MiniDebugInfo and PLT entries; names carry no version. No symbols at all is not an error.
// Opens no other file. A flat kernel that holds no base address starts at 0.
struct error *object_symbols(struct object *object, struct object *debug, struct symtab *table);

enum symbol_choice {
	CHOOSE_BEST,
	CHOOSE_DYNAMIC,
	CHOOSE_EMBEDDED, // a kernel's kallsyms tables
};

// All zero asks for the best table, with undefined symbols and names as they stand in it.
struct symbol_request {
	enum symbol_choice choice;
	bool with_versions; // of dynamic symbols
	bool with_plt;
	bool keep_descriptors;
	// For a flat kernel that holds no base address: that of its first byte where entries are
	// self-relative, otherwise that of its first symbol.
	bool has_base;
	uint64_t base;
	// Such a kernel starts at `base` all the same, for a caller that moves it to an anchor.
	bool accepts_any_base;
	// Prepares a flat kernel for object_code().
	bool locates_code;
};

// In the order of the file. After an error the table holds what was read before it.
struct error *object_read_symbols(struct object *object, struct object *debug,
				  const struct symbol_request *request, struct symtab *table);
// Reduces what object_read_symbols() gave to what object_symbols() gives.
void object_trim_symbols(const struct object *object, struct symtab *table);
// Whether it is an ELF file with a .symtab.
bool object_has_full_symbols(const struct object *object);
