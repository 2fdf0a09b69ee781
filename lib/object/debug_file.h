// Separate debug files, in the places where distributions and objcopy put them.
#pragma once

#include "base/buffer.h"
#include "object/object.h"

#define DEBUG_ROOT "/usr/lib/debug"

// Where the debug file for this id (raw) is under `root`.
void put_debug_path(const char *root, struct span build_id, struct buffer *out);

// The object at `path`, or NULL if there is none that can be read.
typedef struct object *object_opener(void *context, const char *path);

// Opens any path of this machine. It needs no context.
struct object *open_regular_object(void *context, const char *path);

// `path` is where `object` is, and `root` is usually DEBUG_ROOT; all paths tried go through `open`.
// `debug` becomes the first file that provably belongs to the object, or NULL. The caller owns it.
struct error *object_find_debug_file(const struct object *object, const char *path,
				     const char *root, object_opener *open, void *context,
				     struct object **debug);
