// The records that map code, in one form.
#pragma once

#include "samples/objects.h"

// The kernel's mapping can end with .text, while start-up code lies some way beyond.
enum { KERNEL_REACH = 128 << 20 };

struct mmap_record {
	uint32_t pid;
	bool is_kernel;
	bool is_wanted; // not a guest's, and not one of the kernel's extra views of itself
	uint64_t start, end, base;
	struct object_record object; // borrows from the record, and from `path_room`
	char path_room[32];
};

// From RECORD_MMAP or RECORD_MMAP2.
struct error *mmap_decode(const struct perf_record *record, const struct perf_metadata *metadata,
			  struct mmap_record *mmap);

static inline uint64_t range_end(uint64_t start, uint64_t size)
{
	return start + size < start ? UINT64_MAX : start + size;
}
