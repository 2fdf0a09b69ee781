#include "base/memory.h"

#include <stdio.h>
#include <string.h>

struct error *array_grow(void *items_pointer, size_t *capacity, size_t needed, size_t item_size)
{
	const size_t wanted = MAX(needed, *capacity * 2 + 8);
	void *items;
	memcpy(&items, items_pointer, sizeof(items));
	items = reallocarray(items, wanted, item_size);
	if (!items)
		return error_no_memory();
	memcpy(items_pointer, &items, sizeof(items));
	*capacity = wanted;
	return NULL;
}

struct error *string_vformat(char **result, const char *format, va_list arguments)
{
	if (vasprintf(result, format, arguments) >= 0)
		return NULL;
	*result = NULL;
	return error_no_memory();
}

struct error *string_format(char **result, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	struct error *err = string_vformat(result, format, arguments);
	va_end(arguments);
	return err;
}
