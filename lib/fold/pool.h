// Many strings, kept as positions in one run of bytes.
#pragma once

#include "base/buffer.h"

// Positions take 32 bits, and an emitted offset shares its word with a flag.
enum { POOL_LIMIT = INT32_MAX, POOL_FRONT_PADDING = 8, POOL_BACK_PADDING = 64 };
enum { BYTE_VALUES = 256 };

struct pool_string {
	uint32_t start, size;
};

// An all-zero pool is empty. POOL_FRONT_PADDING bytes before any string can be read, and
// POOL_BACK_PADDING bytes after it.
struct pool {
	char *text;
	size_t text_size, text_capacity;
	struct pool_string *strings;
	size_t count, capacity;
};

void pool_deinit(struct pool *pool);
// Copies bytes into the text, directly after those stored last. They are not yet a string.
struct error *pool_store(struct pool *pool, struct span bytes, struct pool_string *place);
// Makes stored bytes the next string.
struct error *pool_list(struct pool *pool, struct pool_string place);
// Both steps.
struct error *pool_add(struct pool *pool, struct span bytes);

static inline struct span pool_bytes(const struct pool *pool, struct pool_string place)
{
	return (struct span){ pool->text + place.start, place.size };
}

static inline struct span pool_get(const struct pool *pool, size_t index)
{
	return pool_bytes(pool, pool->strings[index]);
}
