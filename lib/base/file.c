#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_STEP = 1 << 16, PIPE_SIZE = 1 << 20 };
// Copying this much costs less than setting up a mapping and taking it down.
enum { WORTH_MAPPING = 64 << 10 };
// An endless stream must not take the machine's memory.
static const size_t STREAM_LIMIT = (size_t)2 << 30;

const char *file_display_name(const char *path)
{
	return strcmp(path, "-") == 0 ? "stdin" : path;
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

static struct error *read_to_end(int fd, size_t expected_size, struct span *bytes)
{
	CLEANUP(buffer_deinit) struct buffer all = { 0 };
	buffer_reserve(&all, expected_size);
	for (size_t got = 1; got; all.size += got) {
		if (all.size > STREAM_LIMIT)
			return error_create(
				"more than 2 GiB from a stream; save it to a file first");
		char *place = buffer_reserve(&all, 0);
		TRY(buffer_check(&all));
		TRY(file_read_some(fd, place, all.capacity - all.size, &got));
	}
	*bytes = (struct span){ TAKE(all.data), all.size };
	return NULL;
}

struct error *file_contents_init_fd(struct file_contents *contents, int fd, const char *name)
{
	*contents = (struct file_contents){ 0 };
	struct stat status;
	if (fstat(fd, &status) != 0)
		return error_errno("%s", name);
	const size_t size = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
	if (!size)
		file_widen_pipe(fd);
	if (size > WORTH_MAPPING && lseek(fd, 0, SEEK_CUR) == 0) {
		const void *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
		if (data != MAP_FAILED) {
			*contents = (struct file_contents){ { data, size }, .mapped = true };
			return NULL;
		}
		if (errno != ENODEV)
			return error_errno("%s", name);
	}
	return error_wrap(read_to_end(fd, size ? size : READ_STEP, &contents->bytes), "%s", name);
}

struct error *file_contents_init(struct file_contents *contents, const char *path)
{
	*contents = (struct file_contents){ 0 };
	AUTO_CLOSE int fd = -1;
	TRY(file_open(path, &fd));
	return file_contents_init_fd(contents, fd, file_display_name(path));
}

void file_contents_deinit(struct file_contents *contents)
{
	if (contents->mapped)
		munmap((void *)contents->bytes.data, contents->bytes.size);
	else
		free((void *)contents->bytes.data);
	*contents = (struct file_contents){ 0 };
}

static struct error *write_and_close(int fd, file_writer_fn *writer, const void *context,
				     const char *path)
{
	if (fd < 0)
		return error_errno("%s", path);
	struct error *err = writer(context, fd, path);
	return error_first(err, close(fd) != 0 ? error_errno("%s", path) : NULL);
}

static struct error *write_and_rename(const char *path, file_writer_fn *writer, const void *context)
{
	AUTO_FREE char *draft = NULL;
	TRY(string_format(&draft, "%s.%d.part", path, getpid()));
	const int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	struct error *err = write_and_close(fd, writer, context, path);
	if (!err && rename(draft, path) != 0)
		err = error_errno("%s", path);
	if (err && fd >= 0)
		unlink(draft);
	return err;
}

struct error *file_replace_by(const char *path, file_writer_fn *writer, const void *context)
{
	struct stat status;
	if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
		return write_and_close(open(path, O_WRONLY | O_CLOEXEC), writer, context, path);

	// A link keeps pointing at the new contents, and Ctrl-C waits until the draft is gone.
	AUTO_FREE char *target = realpath(path, NULL);
	sigset_t all, before;
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	struct error *err = write_and_rename(target ? target : path, writer, context);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return err;
}

static struct error *write_span(const void *bytes, int fd, const char *name)
{
	return file_write(fd, *(const struct span *)bytes, name);
}

struct error *file_replace(const char *path, struct span bytes)
{
	return file_replace_by(path, write_span, &bytes);
}
