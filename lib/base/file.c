#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_SIZE = 1 << 20 };

const char *file_display_name(const char *path)
{
	return strcmp(path, "-") == 0 ? "stdin" : path;
}

const char *const *file_operands(const char *const *operands)
{
	static const char *const only_stdin[] = { "-", NULL };
	return operands[0] ? operands : only_stdin;
}

struct error *file_open(const char *path, int *fd)
{
	*fd = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3) :
				       open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	return *fd < 0 ? error_errno("%s", file_display_name(path)) : NULL;
}

bool file_is_regular(const char *path)
{
	struct stat status;
	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

void file_widen_pipe(int fd)
{
	fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE);
}

void close_indirect(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}

struct error *file_read_some(int fd, void *place, size_t size, size_t *got)
{
	const ssize_t count = TEMP_FAILURE_RETRY(read(fd, place, size));
	if (count < 0)
		return error_errno("cannot read");
	*got = (size_t)count;
	return NULL;
}

struct error *file_write(int fd, struct span bytes, const char *name)
{
	while (bytes.size) {
		const ssize_t count = TEMP_FAILURE_RETRY(write(fd, bytes.data, bytes.size));
		if (count < 0)
			return error_errno("%s", name);
		bytes = span_skip(bytes, (size_t)count);
	}
	return NULL;
}

struct error *file_flush(int fd, struct buffer *buffer, const char *name)
{
	TRY(buffer_check(buffer));
	const struct span bytes = buffer_span(buffer);
	buffer->size = 0;
	return file_write(fd, bytes, name);
}
