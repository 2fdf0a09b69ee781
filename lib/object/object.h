// Any file that holds symbols or code, recognised by its content and unpacked if need be.
#pragma once

#include <libelf.h>

#include "arch.h"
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
// Opens no other file.
struct error *object_symbols(struct object *object, struct object *debug, struct symtab *table);
