// An ELF file's DWARF, ready to be read by several threads.
#pragma once

#include <elfutils/libdwfl.h>
#include <pthread.h>

#include "base/dict.h"
#include "base/ordered.h"
#include "source/image.h"
#include "source/range_map.h"
#include "source/source.h"

// libdw fills its caches without locks, so a thread borrows handles of its own.
struct debug_reader {
	pthread_mutex_t lock;
	Dwarf *main, *shared;
};

struct debug_file {
	struct debug_reader readers[THREADS_MAX];
	uint32_t reader_count; // 0 if there is no usable DWARF
	struct object *shared;
	struct dwarf_image image, shared_image;

	enum byte_order order;
	struct span lines, strings, line_strings, aranges;
	uint64_t dwarf_size; // of the sections that are read
	// The executable sections. The linker moves the addresses of code it discards out of them.
	struct range_map code;

	// For a relocatable file: the owner of its image, and where each section lies in it.
	Dwfl *relocated;
	struct dict section_addresses;
};

// `file` is all zero.
struct error *debug_file_init(struct debug_file *file, const struct elf_file *elf,
			      const struct source_options *options);
void debug_file_deinit(struct debug_file *file);

// Makes `address` one that the DWARF uses. False if it is not in code.
bool debug_file_place(const struct debug_file *file, struct span section, uint64_t *address);

// The file must have readers.
struct debug_reader *debug_file_borrow(struct debug_file *file);
void debug_reader_return(struct debug_reader **reader);

// Maps each range of `die` that starts in code to `value`. `ranges_read` counts, for one map.
struct error *debug_file_add_ranges(const struct debug_file *file, Dwarf_Die *die, uint32_t value,
				    struct range_map *map, uint64_t *ranges_read);

// Left alone, libdw searches the disk for the dwz file when an attribute points into it. These two
// prevent that: follow references and read strings through them alone. `attribute` may be NULL.
const char *debug_reader_string(const struct debug_reader *reader, Dwarf_Attribute *attribute);
bool debug_reader_follow(const struct debug_reader *reader, Dwarf_Attribute *attribute,
			 Dwarf_Die *target);

// libdw's latest error on this thread.
struct error *libdw_error(void) MAKES_ERROR;

static inline bool debug_file_has_code_at(const struct debug_file *file, uint64_t address)
{
	return range_map_find(&file->code, address) != RANGE_ABSENT;
}
