// From an address to its source line and the functions inlined there, by DWARF 2 to 5.
#pragma once

#include "object/debug_file.h"

struct source_frame {
	// The inlined function's linkage name, else its name. Empty in the first frame, which is
	// the function that the symbol table names.
	struct span function;
	struct span path; // empty if unknown
	uint32_t line; // 0 if unknown
};

// Outermost first. The last frame has the address's own line; each other has the line at which it
// calls the next. Start with all zero, and use it again for each address.
struct source_frames {
	struct source_frame *items;
	size_t count, capacity;
};

void source_frames_deinit(struct source_frames *frames);

struct source_options {
	bool inlines; // otherwise there is one frame, with the address's own line

	// To find the file in which dwz put what several debug files share, as for
	// object_find_debug_file(). Nothing else is opened, and nothing after creation. A path
	// comes from the debug file and is untrusted; what `open` returns counts only if its build
	// id fits.
	const char *path; // of the debug file
	const char *root;
	object_opener *open;
	void *context;
};

struct source_map;

// `debug` holds the DWARF: the separate debug file if there is one, else the object itself. It must
// outlive the map, and no other thread may use it during this call. If it has no DWARF, the map is
// empty. The caller adds the file's name to errors, here and below.
struct error *source_map_create(const struct object *debug, const struct source_options *options,
				struct source_map **map);
void source_map_destroy(struct source_map *map);
DEFINE_AUTO(source_map)

// Gives at least one frame; its spans last as long as the map. `section` counts only where
// addresses are relative to sections. An error means that the DWARF for this address is damaged.
// Any number of threads may call this at once, and they index different units in parallel.
struct error *source_map_find(struct source_map *map, struct span section, uint64_t address,
			      struct source_frames *frames);
