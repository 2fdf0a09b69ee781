#include "base/replace.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"

struct error *draft_path(const char *path, char **draft)
{
	const struct span name = path_trim_slashes(span_of(path));
	return string_format(draft, "%.*s.%d.part", (int)name.size, name.data, getpid());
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
	TRY(draft_path(path, &draft));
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
