#include "unpack/saved.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/replace.h"
#include "unpack/peek.h"

static struct error *copy_stdin(int fd, const char *name, struct unpack_budget *budget)
{
	char block[1 << 16];
	for (size_t got = 1; got;) {
		TRY(error_wrap(file_read_some(STDIN_FILENO, block, sizeof(block), &got), "stdin"));
		TRY(error_wrap(unpack_budget_spend(budget, got), "stdin"));
		TRY(file_write(fd, (struct span){ block, got }, name));
	}
	// Its date must say nothing, since that of a capture shows which files have changed since.
	const struct timespec never[2] = { 0 };
	return futimens(fd, never) == 0 ? NULL : error_errno("%s", name);
}

static struct error *place_copy(const char *draft, int fd, const char *directory, bool *is_capture)
{
	*is_capture = peek_file_is_capture(draft);
	if (!*is_capture)
		return lseek(fd, 0, SEEK_SET) == 0 && dup2(fd, STDIN_FILENO) >= 0 ?
			       NULL :
			       error_errno("%s", draft);
	AUTO_FREE char *path = NULL;
	TRY(string_format(&path, "%s/perf.data", directory));
	return mkdir(directory, 0777) == 0 && rename(draft, path) == 0 ?
		       NULL :
		       error_errno("%s", directory);
}

struct error *save_stdin(const char *directory, struct unpack_budget *budget, bool *is_capture)
{
	AUTO_FREE char *draft = NULL;
	TRY(draft_path(directory, &draft));
	AUTO_CLOSE const int fd = open(draft, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	if (fd < 0)
		return error_errno("%s", directory);
	struct error *err = copy_stdin(fd, directory, budget);
	if (!err)
		err = place_copy(draft, fd, directory, is_capture);
	unlink(draft);
	return err;
}
