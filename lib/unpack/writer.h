// Writes a tar's members into the working directory, and never outside it.
#pragma once

#include <archive.h>
#include <archive_entry.h>

#include "base/buffer.h"

struct member_writer {
	struct archive *disk;
	struct buffer pending;
	la_int64_t end; // of those bytes, in their member
};

struct error *member_writer_init(struct member_writer *writer);
void member_writer_deinit(struct member_writer *writer);
// `entry` is the latest that was read from `in`.
struct error *member_writer_put(struct member_writer *writer, struct archive *in,
				struct archive_entry *entry);
