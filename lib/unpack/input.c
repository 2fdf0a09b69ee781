#include "unpack/input.h"

#include <errno.h>
#include <unistd.h>

#include "base/file.h"

enum { READ_SIZE = 1 << 18 };

void libarchive_free(struct archive **archive)
{
	archive_free(*archive);
}

struct error *libarchive_failure(struct archive *archive)
{
	const char *cause = archive_error_string(archive);
	if (!cause)
		return error_create("damaged or cut short");
	// Errors in the data have the number EILSEQ, or none.
	errno = archive_errno(archive);
	return errno > 0 && errno != EILSEQ ? error_errno("%s", cause) : error_create("%s", cause);
}

void tar_input_deinit(struct tar_input *input)
{
	libarchive_free(&input->tar);
	libarchive_free(&input->unpacked);
	gzclose(input->file);
	free(input->block);
}

static la_ssize_t read_file(struct archive *archive, void *context, const void **block)
{
	const struct tar_input *input = context;
	*block = input->block;
	const int size = gzread(input->file, input->block, READ_SIZE);
	int cause;
	gzerror(input->file, &cause);
	if (cause == Z_OK)
		return size;
	if (cause == Z_ERRNO)
		archive_set_error(archive, errno, "cannot read");
	else
		archive_set_error(archive, EILSEQ, "the gzip data is damaged or cut short");
	return -1;
}

static la_ssize_t read_unpacked(struct archive *archive, void *context, const void **block)
{
	const struct tar_input *input = context;
	size_t size;
	la_int64_t offset;
	const int outcome = archive_read_data_block(input->unpacked, block, &size, &offset);
	if (outcome >= ARCHIVE_OK)
		return outcome == ARCHIVE_EOF ? 0 : (la_ssize_t)size;
	archive_copy_error(archive, input->unpacked);
	return -1;
}

static struct error *open_layers(struct tar_input *input)
{
	archive_read_support_filter_all(input->unpacked);
	archive_read_support_format_raw(input->unpacked);
	struct archive_entry *whole;
	if (archive_read_open(input->unpacked, input, NULL, read_file, NULL) != ARCHIVE_OK ||
	    archive_read_next_header(input->unpacked, &whole) != ARCHIVE_OK)
		return libarchive_failure(input->unpacked);
	archive_read_support_format_tar(input->tar);
	return archive_read_open(input->tar, input, NULL, read_unpacked, NULL) == ARCHIVE_OK ?
		       NULL :
		       libarchive_failure(input->tar);
}

struct error *tar_input_init(struct tar_input *input, const char *path)
{
	TRY(ALLOCATE_UNSET(input->block, READ_SIZE));
	int fd;
	TRY(file_open(path, &fd));
	input->file = gzdopen(fd, "r");
	if (!input->file)
		close(fd);
	input->unpacked = archive_read_new();
	input->tar = archive_read_new();
	if (!input->file || !input->unpacked || !input->tar)
		return error_no_memory();
	return error_wrap(open_layers(input), "%s: neither a perf capture nor a tar archive",
			  file_display_name(path));
}

struct error *tar_input_finish(struct tar_input *input, struct unpack_budget *budget)
{
	for (;;) {
		const void *block;
		const la_ssize_t size = read_unpacked(input->tar, input, &block);
		if (size <= 0)
			return size ? libarchive_failure(input->tar) : NULL;
		TRY(unpack_budget_spend(budget, (uint64_t)size));
	}
}
