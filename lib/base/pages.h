// Filling megabytes of fresh memory spends more time on page faults than on the bytes.
// All of this is only advice.
#pragma once

#include <stddef.h>

// Asks that this block, about to be filled from its start, get huge pages.
void prefer_huge_pages(void *block, size_t size);

// For a process with many blocks that are too small for that: its first thread cuts them from one
// that is large enough. Call once, at the start.
void prefer_huge_heap(void);
