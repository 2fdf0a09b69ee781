#include "base/contents.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/pages.h"

// A long stream gets much room at once: unused room costs nothing, and moving breaks up huge pages.
enum { READ_STEP = 1 << 16, LONG_STREAM = 512 << 10, LONG_STEP = 16 << 20 };
// Copying this much costs less than setting up a mapping and taking it down.
enum { WORTH_MAPPING = 64 << 10 };

struct error *check_stream_size(uint64_t size)
{
	return size <= UINT64_C(2) << 30 ?
		       NULL :
		       error_create("more than 2 GiB from a stream; save it to a file first");
}

static struct error *read_to_end(int fd, size_t expected_size, struct span *bytes)
{
	CLEANUP(buffer_deinit) struct buffer all = { 0 };
	buffer_reserve(&all, expected_size);
	for (size_t got = 1; got; all.size += got) {
		TRY(check_stream_size(all.size));
		if (all.size + 1 >= all.capacity &&
		    buffer_reserve(&all, all.size < LONG_STREAM ? 0 : LONG_STEP))
			prefer_huge_pages(all.data, all.capacity);
		TRY(buffer_check(&all));
		TRY(file_read_some(fd, all.data + all.size, all.capacity - all.size, &got));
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
