// Borrowed bytes, text or binary. A span need not end in NUL, and may hold NULs.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <strings.h>

struct span {
	const char *data;
	size_t size;
};

#define SPAN(literal) ((struct span)SPAN_CONSTANT(literal))
// The same in the initialiser of something static.
#define SPAN_CONSTANT(literal)                  \
	{                                       \
		"" literal, sizeof(literal) - 1 \
	}
// The bytes of a value, to use it as a key. It must have no padding.
#define SPAN_OF_VALUE(value) ((struct span){ (const char *)&(value), sizeof(value) })
// The arguments of "%.*s", cut to what a message can show.
#define SPAN_SHOWN(span) \
	(int)((span).size < 300 ? (span).size : 300), (span).size ? (span).data : ""

// NULL is the empty string.
static inline struct span span_of(const char *string)
{
	return string ? (struct span){ string, strlen(string) } : SPAN("");
}

static inline struct span span_between(const char *start, const char *end)
{
	return (struct span){ start, (size_t)(end - start) };
}

static inline const char *span_end(struct span span)
{
	return span.data + span.size;
}

// At most the first `count` bytes.
static inline struct span span_head(struct span span, size_t count)
{
	return (struct span){ span.data, count < span.size ? count : span.size };
}

// What follows the first `count` bytes, if anything does.
static inline struct span span_skip(struct span span, size_t count)
{
	if (count >= span.size)
		return span.size ? (struct span){ span_end(span), 0 } : span;
	return (struct span){ span.data + count, span.size - count };
}

static inline bool span_equal(struct span a, struct span b)
{
	return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool span_is(struct span span, const char *string)
{
	return span_equal(span, span_of(string));
}

static inline bool span_equal_caseless(struct span a, struct span b)
{
	return a.size == b.size && (a.size == 0 || strncasecmp(a.data, b.data, a.size) == 0);
}

// Bytewise order, whatever the locale.
static inline int span_compare(struct span a, struct span b)
{
	const size_t shared = a.size < b.size ? a.size : b.size;
	const int order = shared ? memcmp(a.data, b.data, shared) : 0;
	return order ? order : (a.size > b.size) - (a.size < b.size);
}

static inline bool span_starts(struct span span, const char *prefix)
{
	const size_t size = strlen(prefix);
	return span.size >= size && (size == 0 || memcmp(span.data, prefix, size) == 0);
}

static inline bool span_ends(struct span span, const char *suffix)
{
	const size_t size = strlen(suffix);
	return span.size >= size && (size == 0 || memcmp(span_end(span) - size, suffix, size) == 0);
}

// Removes the prefix if it is there, and says whether it was.
static inline bool span_eat(struct span *span, const char *prefix)
{
	if (!span_starts(*span, prefix))
		return false;
	*span = span_skip(*span, strlen(prefix));
	return true;
}

static inline bool span_eat_suffix(struct span *span, const char *suffix)
{
	if (!span_ends(*span, suffix))
		return false;
	span->size -= strlen(suffix);
	return true;
}

static inline const char *span_find(struct span span, char byte)
{
	return span.size ? memchr(span.data, byte, span.size) : NULL;
}

static inline const char *span_find_last(struct span span, char byte)
{
	return span.size ? memrchr(span.data, byte, span.size) : NULL;
}

static inline const char *span_search(struct span span, struct span wanted)
{
	return span.size ? memmem(span.data, span.size, wanted.data, wanted.size) : NULL;
}

// What follows a path's last slash.
static inline struct span span_base_name(struct span path)
{
	const char *slash = span_find_last(path, '/');
	return slash ? span_between(slash + 1, span_end(path)) : path;
}

// Takes what precedes the next separator, or everything, and steps past it.
static inline struct span span_cut(struct span *rest, char separator)
{
	const char *found = span_find(*rest, separator);
	const struct span piece = found ? span_between(rest->data, found) : *rest;
	*rest = span_skip(*rest, piece.size + 1);
	return piece;
}

static inline bool is_blank(char byte)
{
	return byte == ' ' || byte == '\t';
}

static inline struct span span_trim(struct span span)
{
	while (span.size && is_blank(span.data[0]))
		span = span_skip(span, 1);
	while (span.size && is_blank(span.data[span.size - 1]))
		span.size--;
	return span;
}

// Takes the next run of non-blanks, and steps past the blanks on both sides of it.
static inline struct span span_word(struct span *rest)
{
	const struct span text = span_trim(*rest);
	size_t size = 0;
	while (size < text.size && !is_blank(text.data[size]))
		size++;
	*rest = span_trim(span_skip(text, size));
	return span_head(text, size);
}

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

// Takes the next line, without its LF or CRLF. Concatenated files put a byte-order mark on any
// line.
static inline struct span span_line(struct span *rest)
{
	struct span line = span_cut(rest, '\n');
	span_eat_suffix(&line, "\r");
	span_eat(&line, BYTE_ORDER_MARK);
	return line;
}
