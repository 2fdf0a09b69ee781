// Growing bytes. An all-zero buffer is empty. Failure to grow sticks: write freely, then ask
// buffer_check() once before the contents are used.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/span.h"

struct buffer {
	char *data;
	size_t size;
	size_t capacity;
	bool failed;
};

void buffer_deinit(struct buffer *buffer);
char *buffer_grow(struct buffer *buffer, size_t extra);

// Where the next `extra` bytes go, or NULL. The caller adds what it wrote to `size`.
static inline char *buffer_reserve(struct buffer *buffer, size_t extra)
{
	if (__builtin_expect(buffer->capacity - buffer->size <= extra, 0))
		return buffer_grow(buffer, extra);
	return buffer->data + buffer->size;
}

// The same, by the end of what was written.
static inline void buffer_end_at(struct buffer *buffer, const char *end)
{
	buffer->size = (size_t)(end - buffer->data);
}

// Most fields are so short that a call to memcpy costs more than two moves that may overlap.
static inline void copy_bytes(char *place, struct span bytes)
{
	const size_t size = bytes.size;
	if (size > 32) {
		memcpy(place, bytes.data, size);
	} else if (size >= 16) {
		memcpy(place, bytes.data, 16);
		memcpy(place + size - 16, bytes.data + size - 16, 16);
	} else if (size >= 8) {
		memcpy(place, bytes.data, 8);
		memcpy(place + size - 8, bytes.data + size - 8, 8);
	} else if (size >= 4) {
		memcpy(place, bytes.data, 4);
		memcpy(place + size - 4, bytes.data + size - 4, 4);
	} else if (size) {
		place[0] = bytes.data[0];
		place[size / 2] = bytes.data[size / 2];
		place[size - 1] = bytes.data[size - 1];
	}
}

static inline void buffer_put(struct buffer *buffer, struct span bytes)
{
	char *place = buffer_reserve(buffer, bytes.size);
	if (place) {
		copy_bytes(place, bytes);
		buffer->size += bytes.size;
	}
}

static inline void buffer_put_string(struct buffer *buffer, const char *string)
{
	buffer_put(buffer, span_of(string));
}

static inline void buffer_put_byte(struct buffer *buffer, char byte)
{
	char *place = buffer_reserve(buffer, 1);
	if (place) {
		*place = byte;
		buffer->size++;
	}
}

void buffer_put_decimal(struct buffer *buffer, uint64_t value);
// Lower case, no prefix, no leading zeros.
void buffer_put_hex(struct buffer *buffer, uint64_t value);
// Two hex digits for each byte.
void buffer_put_hex_bytes(struct buffer *buffer, struct span bytes);
// For text written once, not per row.
void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

static inline struct span buffer_span(const struct buffer *buffer)
{
	return (struct span){ buffer->data ? buffer->data : "", buffer->size };
}

// The contents with a NUL after them, or "" once the buffer has failed.
const char *buffer_string(struct buffer *buffer);

static inline struct error *buffer_check(const struct buffer *buffer)
{
	return buffer->failed ? error_no_memory() : NULL;
}
