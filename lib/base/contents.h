// A whole file in memory: mapped, or read if it is small or cannot be (pipes, /proc).
#pragma once

#include "base/file.h"

struct file_contents {
	struct span bytes;
	bool mapped;
};

struct error *file_contents_init(struct file_contents *contents, const char *path);
struct error *file_contents_init_fd(struct file_contents *contents, int fd, const char *name);
void file_contents_deinit(struct file_contents *contents);

// An endless stream must not take the machine's memory.
struct error *check_stream_size(uint64_t size);
