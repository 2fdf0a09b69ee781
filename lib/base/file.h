// Reading and writing files. The path "-" is standard input.
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

// What messages call `path`.
const char *file_display_name(const char *path);
// The operands, which end in NULL, or else standard input.
const char *const *file_operands(const char *const *operands);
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
