#include "base/pages.h"

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>

enum { PAGE = 4096, WORTHWHILE = 4 << 20 };

void prefer_huge_pages(void *block, size_t size)
{
	// Whole pages at both ends, or the allocator could no longer move the block by remapping.
	const size_t head = (uintptr_t)block % PAGE;
	if (size >= WORTHWHILE)
		madvise((char *)block - head, head + size, MADV_HUGEPAGE);
}

void prefer_huge_heap(void)
{
	// A small job stays within the first part, and does not wait for a huge page to be cleared.
	enum { RESERVE = 16 << 20, FIRST_PART = 1 << 20 };
	// The block is to come from the heap, and to stay there once it is free.
	mallopt(M_MMAP_THRESHOLD, RESERVE + PAGE);
	mallopt(M_TRIM_THRESHOLD, 2 * RESERVE);
	char *block = malloc(RESERVE);
	if (block)
		prefer_huge_pages(block + FIRST_PART, RESERVE - FIRST_PART);
	free(block);
	mallopt(M_MMAP_THRESHOLD, WORTHWHILE);
}
