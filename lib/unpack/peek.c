#include "unpack/peek.h"

#include <fcntl.h>
#include <unistd.h>

#include "perf/capture.h"

enum { MAGIC_SIZE = 8 };

bool peek_file_is_capture(const char *path)
{
	char magic[MAGIC_SIZE];
	struct span head = { magic, 0 };
	AUTO(stream) *stream = NULL;
	struct error *unreadable = stream_create(path, -1, &stream);
	for (size_t got = 1; !unreadable && got && head.size < MAGIC_SIZE; head.size += got)
		unreadable = stream_read(stream, magic + head.size, MAGIC_SIZE - head.size, &got);
	error_destroy(unreadable); // whoever opens it in earnest will say so
	return !unreadable && perf_is_capture(head);
}

static ssize_t peek_pipe(int fd, char *place, size_t size)
{
	int copy[2];
	if (pipe2(copy, O_CLOEXEC) != 0)
		return -1;
	const ssize_t got = tee(fd, copy[1], size, 0) > 0 ? read(copy[0], place, size) : -1;
	close(copy[0]);
	close(copy[1]);
	return got;
}

enum stdin_kind peek_stdin(void)
{
	char magic[MAGIC_SIZE];
	const off_t position = lseek(STDIN_FILENO, 0, SEEK_CUR);
	const ssize_t got = position < 0 ? peek_pipe(STDIN_FILENO, magic, MAGIC_SIZE) :
					   pread(STDIN_FILENO, magic, MAGIC_SIZE, position);
	const struct span head = { magic, got > 0 ? (size_t)got : 0 };
	// A writer that sends a few bytes at a time shows too little to tell.
	if (got > 0 && (got < MAGIC_SIZE || stream_starts_compressed(head)))
		return STDIN_EITHER;
	return perf_is_capture(head) ? STDIN_CAPTURE : STDIN_OTHER;
}
