#include "base/arena.h"

#include "base/buffer.h"
#include "base/bytes.h"
#include "base/memory.h"

// Chunks double between these sizes: small arenas stay small, and large ones waste little.
enum { CHUNK_SMALLEST = 1 << 10, CHUNK_LARGEST = 1 << 20, ALIGNMENT = 8 };

struct arena_chunk {
	struct arena_chunk *previous;
	size_t size;
	_Alignas(ALIGNMENT) char data[];
};

void arena_deinit(struct arena *arena)
{
	while (arena->chunk) {
		struct arena_chunk *previous = arena->chunk->previous;
		free(arena->chunk);
		arena->chunk = previous;
	}
	arena->used = 0;
}

static char *take_bytes(struct arena *arena, size_t size)
{
	if (size > SIZE_MAX / 2)
		return NULL;
	if (!arena->chunk || arena->used + size > arena->chunk->size) {
		const size_t doubled = arena->chunk ? arena->chunk->size * 2 : CHUNK_SMALLEST;
		const size_t chunk_size = MAX(size, MIN(doubled, (size_t)CHUNK_LARGEST));
		struct arena_chunk *chunk = malloc(sizeof(*chunk) + chunk_size);
		if (!chunk)
			return NULL;
		*chunk = (struct arena_chunk){ .previous = arena->chunk, .size = chunk_size };
		*arena = (struct arena){ .chunk = chunk };
	}
	arena->used += size;
	return arena->chunk->data + arena->used - size;
}

void *arena_allocate(struct arena *arena, size_t size)
{
	arena->used = (size_t)align_up(arena->used, ALIGNMENT);
	return take_bytes(arena, size);
}

struct error *arena_copy(struct arena *arena, struct span bytes, struct span *copy)
{
	char *place = take_bytes(arena, bytes.size + 1);
	if (!place)
		return error_no_memory();
	copy_bytes(place, bytes);
	place[bytes.size] = '\0';
	*copy = (struct span){ place, bytes.size };
	return NULL;
}
