// No half-written file under a final name.
#pragma once

#include "base/file.h"

// Where this process writes what is to become `path`. The caller frees it.
struct error *draft_path(const char *path, char **draft);

// Gives `path` these contents whole or not at all. A device or pipe is written in place.
struct error *file_replace(const char *path, struct span bytes);
// The same for contents that are written piece by piece. `name` is for messages.
typedef struct error *file_writer_fn(const void *context, int fd, const char *name);
struct error *file_replace_by(const char *path, file_writer_fn *writer, const void *context);
