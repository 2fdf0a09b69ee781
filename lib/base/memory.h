// Scope cleanup, and allocation that reports failure as an error.
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include "base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
// -1, 0 or 1, for comparison functions.
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

enum { CACHE_LINE = 64 };

// A value is released by its `_deinit`, which accepts an all-zero one:
//	CLEANUP(buffer_deinit) struct buffer text = { 0 };
#define CLEANUP(function) __attribute__((cleanup(function), unused))

// A pointer is released by its `_destroy`, once the header has said DEFINE_AUTO(object):
//	AUTO(object) *object = NULL;
#define DEFINE_AUTO(tag)                                       \
	static inline void tag##_release(struct tag **pointer) \
	{                                                      \
		if (*pointer)                                  \
			tag##_destroy(*pointer);               \
	}
#define AUTO(tag) CLEANUP(tag##_release) struct tag

static inline void free_indirect(void *pointer)
{
	free(*(void **)pointer);
}
#define AUTO_FREE CLEANUP(free_indirect)

// Moves a pointer out of a variable that would release it.
#define TAKE(pointer)                                 \
	({                                            \
		__typeof__(pointer) taken_ = pointer; \
		(pointer) = NULL;                     \
		taken_;                               \
	})

// Points `pointer` at `count` zeroed items.
#define ALLOCATE(pointer, count)                                                    \
	(((pointer) = calloc(MAX((size_t)(count), 1), sizeof(*(pointer)))) ? NULL : \
									     error_no_memory())

// The same without zeroing them, which would touch pages that may never be used.
#define ALLOCATE_UNSET(pointer, count)                                                   \
	(((pointer) = reallocarray(NULL, MAX((size_t)(count), 1), sizeof(*(pointer)))) ? \
		 NULL :                                                                  \
		 error_no_memory())

// Makes room for `needed` items, which may move. New items are not initialised.
#define GROW(items, capacity, needed)        \
	((items) && (needed) <= (capacity) ? \
		 NULL :                      \
		 array_grow(&(items), &(capacity), needed, sizeof(*(items))))

struct error *array_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size);

// asprintf, with an error.
struct error *string_format(char **result, const char *format, ...) PRINTF_LIKE(2);
struct error *string_vformat(char **result, const char *format, va_list arguments)
	__attribute__((format(printf, 2, 0)));
