#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/number.h"

void buffer_deinit(struct buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct buffer){ 0 };
}

char *buffer_grow(struct buffer *buffer, size_t extra)
{
	// The spare byte leaves room for a NUL, and gives an empty buffer an address.
	if (buffer->failed || extra >= SIZE_MAX / 2 ||
	    array_grow(&buffer->data, &buffer->capacity, buffer->size + extra + 1, 1)) {
		buffer->failed = true;
		return NULL;
	}
	return buffer->data + buffer->size;
}

void buffer_put_decimal(struct buffer *buffer, uint64_t value)
{
	char *place = buffer_reserve(buffer, DECIMAL_DIGITS_MAX);
	if (place)
		buffer->size += format_decimal(place, value);
}

void buffer_put_hex(struct buffer *buffer, uint64_t value)
{
	char digits[HEX_DIGITS];
	format_hex(digits, value);
	const size_t zeros = (size_t)__builtin_clzll(value | 1) / 4;
	buffer_put(buffer, (struct span){ digits + zeros, HEX_DIGITS - zeros });
}

void buffer_put_hex_bytes(struct buffer *buffer, struct span bytes)
{
	for (size_t i = 0; i < bytes.size; i++) {
		char digits[HEX_DIGITS];
		format_hex(digits, (uint8_t)bytes.data[i]);
		buffer_put(buffer, (struct span){ digits + HEX_DIGITS - 2, 2 });
	}
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	char *text;
	const int size = vasprintf(&text, format, arguments);
	va_end(arguments);
	if (size < 0) {
		buffer->failed = true;
		return;
	}
	buffer_put(buffer, (struct span){ text, (size_t)size });
	free(text);
}

const char *buffer_string(struct buffer *buffer)
{
	char *end = buffer_reserve(buffer, 0);
	if (!end || buffer->failed)
		return "";
	*end = '\0';
	return buffer->data;
}
