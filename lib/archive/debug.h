// Separate debug files, in the archive or on this machine. They are checked wherever they are.
#pragma once

#include "archive/locate.h"
#include "source/source.h"

// Sets `debug` and `debug_path` if there is one. `recorded_path` is where the object was.
struct error *code_file_find_debug(struct code_file *file, const struct archive *archive,
				   struct span recorded_path);

// The source lines in `object`, which was read from `path`. `shared` gets the path of the last file
// opened in search of the one that dwz shares between debug files, or an empty one.
struct error *source_map_in_archive(const struct object *object, const char *path,
				    const struct archive *archive, bool inlines,
				    struct path *shared, struct source_map **map);
