#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#undef error_create
#undef error_errno
#undef error_no_memory
#undef error_wrap

struct error {
	char *message;
};

// Static, because it is needed exactly when nothing can be allocated.
static char no_memory_message[] = "out of memory";
static struct error no_memory = { no_memory_message };

__attribute__((format(printf, 1, 0))) static struct error *
compose(const char *format, va_list arguments, const char *cause)
{
	char *text;
	if (vasprintf(&text, format, arguments) < 0)
		return &no_memory;
	AUTO_FREE char *context = text;

	struct error *err = malloc(sizeof(*err));
	if (!err || asprintf(&err->message, "%s%s%s", context, *cause ? ": " : "", cause) < 0) {
		free(err);
		return &no_memory;
	}
	return err;
}

struct error *error_create(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	struct error *err = compose(format, arguments, "");
	va_end(arguments);
	return err;
}

struct error *error_errno(const char *format, ...)
{
	const char *cause = strerror(errno);
	va_list arguments;
	va_start(arguments, format);
	struct error *err = compose(format, arguments, cause);
	va_end(arguments);
	return err;
}

struct error *error_wrap(struct error *cause, const char *format, ...)
{
	if (!cause)
		return NULL;
	va_list arguments;
	va_start(arguments, format);
	struct error *err = compose(format, arguments, cause->message);
	va_end(arguments);
	error_destroy(cause);
	return err;
}

struct error *error_no_memory(void)
{
	return &no_memory;
}

const char *error_message(const struct error *err)
{
	return err->message;
}

void error_destroy(struct error *err)
{
	if (!err || err == &no_memory)
		return;
	free(err->message);
	free(err);
}
