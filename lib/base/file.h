// Reading and writing files. The path "-" is standard input.
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

// What messages call `path`.
const char *file_display_name(const char *path);
// The caller closes the descriptor, also for "-".
struct error *file_open(const char *path, int *fd);

// Links are followed. Opening anything else, such as a FIFO, may wait for ever.
bool file_is_regular(const char *path);

// A roomy pipe lets neighbouring filters work in whole blocks. Other files are left as they are.
void file_widen_pipe(int fd);

void close_indirect(const int *fd);
#define AUTO_CLOSE CLEANUP(close_indirect)

// One read. `got` is 0 at the end. The caller adds the file's name to an error.
struct error *file_read_some(int fd, void *place, size_t size, size_t *got);
struct error *file_write(int fd, struct span bytes, const char *name);
// Writes and empties the buffer.
struct error *file_flush(int fd, struct buffer *buffer, const char *name);

// A whole file in memory: mapped, or read if it is small or cannot be (pipes, /proc).
struct file_contents {
	struct span bytes;
	bool mapped;
};

struct error *file_contents_init(struct file_contents *contents, const char *path);
struct error *file_contents_init_fd(struct file_contents *contents, int fd, const char *name);
void file_contents_deinit(struct file_contents *contents);

// Gives `path` these contents whole or not at all. A device or pipe is written in place.
struct error *file_replace(const char *path, struct span bytes);
// The same for contents that are written piece by piece. `name` is for messages.
typedef struct error *file_writer_fn(const void *context, int fd, const char *name);
struct error *file_replace_by(const char *path, file_writer_fn *writer, const void *context);
