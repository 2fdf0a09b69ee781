// The guard on binary reads. On failure neither the cursor nor the result changes, and the error
// gives the offset; the caller adds the input's name.
#pragma once

#include <inttypes.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/span.h"

struct cursor {
	struct span bytes;
	size_t offset; // never past the end
	enum byte_order order;
};

static inline size_t cursor_left(const struct cursor *cursor)
{
	return cursor->bytes.size - cursor->offset;
}

static inline struct error *cursor_bytes(struct cursor *cursor, uint64_t size, struct span *bytes)
{
	if (size > cursor_left(cursor))
		return error_create("offset %zu: need %" PRIu64 " bytes, found %zu", cursor->offset,
				    size, cursor_left(cursor));
	*bytes = (struct span){ cursor->bytes.data + cursor->offset, (size_t)size };
	cursor->offset += (size_t)size;
	return NULL;
}

static inline struct error *cursor_skip(struct cursor *cursor, uint64_t size)
{
	struct span skipped;
	return cursor_bytes(cursor, size, &skipped);
}

// `count` comes from the input, so its product with the item size may overflow.
static inline struct error *cursor_array(struct cursor *cursor, uint64_t count, uint64_t item_size,
					 struct span *bytes)
{
	uint64_t size;
	if (__builtin_mul_overflow(count, item_size, &size))
		size = UINT64_MAX;
	return cursor_bytes(cursor, size, bytes);
}

static inline struct error *cursor_seek(struct cursor *cursor, uint64_t offset)
{
	if (offset > cursor->bytes.size)
		return error_create("offset %" PRIu64 ": past the end (%zu bytes)", offset,
				    cursor->bytes.size);
	cursor->offset = (size_t)offset;
	return NULL;
}

static inline struct error *cursor_u16(struct cursor *cursor, uint16_t *value)
{
	struct span bytes;
	TRY(cursor_bytes(cursor, sizeof(*value), &bytes));
	*value = load_u16(bytes.data, cursor->order);
	return NULL;
}

static inline struct error *cursor_u32(struct cursor *cursor, uint32_t *value)
{
	struct span bytes;
	TRY(cursor_bytes(cursor, sizeof(*value), &bytes));
	*value = load_u32(bytes.data, cursor->order);
	return NULL;
}

static inline struct error *cursor_u64(struct cursor *cursor, uint64_t *value)
{
	struct span bytes;
	TRY(cursor_bytes(cursor, sizeof(*value), &bytes));
	*value = load_u64(bytes.data, cursor->order);
	return NULL;
}
