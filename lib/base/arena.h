// Memory that never moves and is released all at once. An all-zero arena is empty.
#pragma once

#include "base/error.h"
#include "base/span.h"

struct arena {
	struct arena_chunk *chunk;
	size_t used;
};

void arena_deinit(struct arena *arena);
// Uninitialised and aligned for any integer or pointer; NULL when memory has run out.
void *arena_allocate(struct arena *arena, size_t size);
// The copy is followed by a NUL.
struct error *arena_copy(struct arena *arena, struct span bytes, struct span *copy);
