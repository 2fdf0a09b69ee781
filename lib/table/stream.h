// The bytes of one file or pipe, unpacked if they are zstd.
#pragma once

#include "base/memory.h"
#include "base/span.h"

struct stream;

// A wait for input ends with an error once `stop_fd` is readable.
struct error *stream_create(const char *path, int stop_fd, struct stream **stream);
void stream_destroy(struct stream *stream);
DEFINE_AUTO(stream)

// Waits for at least one byte; `got` is 0 at the end. The caller adds the file's name to an error.
struct error *stream_read(struct stream *stream, char *place, size_t size, size_t *got);
// Known once something has been read.
bool stream_is_compressed(const struct stream *stream);
// Whether input with these first bytes would be.
bool stream_starts_compressed(struct span head);
