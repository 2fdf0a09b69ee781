// Filling megabytes of fresh memory spends more time on page faults than on the bytes.
#pragma once

#include <stdint.h>
#include <sys/mman.h>

// Asks that this block, about to be filled from its start, get huge pages. Only advice.
static inline void prefer_huge_pages(void *block, size_t size)
{
	// Whole pages at both ends, or the allocator could no longer move the block by remapping.
	enum { PAGE = 4096, WORTHWHILE = 4 << 20 };
	const size_t head = (uintptr_t)block % PAGE;
	if (size >= WORTHWHILE)
		madvise((char *)block - head, head + size, MADV_HUGEPAGE);
}
