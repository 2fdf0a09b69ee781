#include "unpack/tar.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"
#include "base/path.h"

enum { MEMBER_LIMIT = 1000000, READ_SIZE = 1 << 18 };

// libarchive does not check gzip's CRC, so zlib reads the file. It passes other bytes through.
struct input {
	gzFile file;
	char *block;
};

static void input_deinit(struct input *input)
{
	gzclose(input->file);
	free(input->block);
}

static struct error *input_init(struct input *input, const char *path)
{
	TRY(ALLOCATE(input->block, READ_SIZE));
	int fd;
	TRY(file_open(path, &fd));
	input->file = gzdopen(fd, "r");
	if (!input->file)
		close(fd);
	return input->file ? NULL : error_no_memory();
}

static la_ssize_t read_input(struct archive *archive, void *context, const void **block)
{
	const struct input *input = context;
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

static void free_archive(struct archive **archive)
{
	archive_free(*archive);
}

static struct error *failure(struct archive *archive)
{
	const char *cause = archive_error_string(archive);
	if (!cause)
		return error_create("damaged or cut short");
	// Errors in the data have the number EILSEQ, or none.
	errno = archive_errno(archive);
	return errno > 0 && errno != EILSEQ ? error_errno("%s", cause) : error_create("%s", cause);
}

// A sparse member counts at its full size.
static struct error *charge(struct unpack_budget *budget, struct archive_entry *entry)
{
	if (++budget->members > MEMBER_LIMIT)
		return error_create("more than the limit of %d members", MEMBER_LIMIT);
	return unpack_budget_spend(budget, (uint64_t)archive_entry_size(entry));
}

// As tar does, this takes an absolute name to count from the archive's top.
static struct error *make_relative(struct archive_entry *entry, const char *name,
				   void (*rename)(struct archive_entry *, const char *))
{
	if (!name || name[0] != '/')
		return NULL;
	AUTO_FREE char *relative = NULL;
	TRY(string_format(&relative, ".%s", name));
	rename(entry, relative);
	return NULL;
}

static struct error *extract(struct archive *in, struct archive_entry *entry, struct archive *disk)
{
	const mode_t type = archive_entry_filetype(entry);
	if (type != AE_IFREG && type != AE_IFDIR && type != AE_IFLNK &&
	    !archive_entry_hardlink(entry))
		return NULL;
	TRY(make_relative(entry, archive_entry_pathname(entry), archive_entry_copy_pathname));
	TRY(make_relative(entry, archive_entry_hardlink(entry), archive_entry_copy_hardlink));
	// Whatever the modes were, all must be readable now and removable later.
	archive_entry_set_perm(entry, type == AE_IFDIR ? 0777 : 0666);
	return archive_read_extract2(in, entry, disk) == ARCHIVE_OK ? NULL : failure(in);
}

// Its date must say nothing, since that of a capture shows which files have changed since.
static void take_for_capture(struct archive_entry *entry)
{
	archive_entry_copy_pathname(entry, "perf.data");
	archive_entry_set_mtime(entry, 0, 0);
}

static struct error *extract_all(struct archive *in, struct unpack_budget *budget)
{
	CLEANUP(free_archive) struct archive *disk = archive_write_disk_new();
	if (!disk)
		return error_no_memory();
	archive_write_disk_set_options(
		disk, ARCHIVE_EXTRACT_SECURE_NOABSOLUTEPATHS | ARCHIVE_EXTRACT_SECURE_NODOTDOT |
			      ARCHIVE_EXTRACT_SECURE_SYMLINKS | ARCHIVE_EXTRACT_TIME);
	for (;;) {
		struct archive_entry *entry;
		// A warning is about a name's character set, and names are used as they are.
		const int outcome = archive_read_next_header(in, &entry);
		if (outcome == ARCHIVE_EOF)
			return NULL;
		if ((outcome != ARCHIVE_OK && outcome != ARCHIVE_WARN) ||
		    !archive_entry_pathname(entry))
			return failure(in);
		if (archive_format(in) == ARCHIVE_FORMAT_RAW)
			take_for_capture(entry);
		TRY(charge(budget, entry));
		struct error *err = extract(in, entry, disk);
		if (err)
			return error_wrap(err, "member %s", archive_entry_pathname(entry));
	}
}

static struct error *unpack_into(const char *path, const char *directory,
				 struct unpack_budget *budget)
{
	CLEANUP(input_deinit) struct input input = { 0 };
	TRY(input_init(&input, path));
	const char *name = file_display_name(path);
	CLEANUP(free_archive) struct archive *in = archive_read_new();
	if (!in)
		return error_no_memory();
	archive_read_support_filter_all(in);
	archive_read_support_format_tar(in);
	if (strcmp(path, "-") == 0)
		archive_read_support_format_raw(in);
	// A compressor's checksum comes after the tar's own end.
	archive_read_set_options(in, "tar:read_concatenated_archives");
	if (archive_read_open(in, &input, NULL, read_input, NULL) != ARCHIVE_OK)
		return error_wrap(failure(in), "%s: neither a perf capture nor a tar archive",
				  name);

	AUTO_CLOSE const int before = open(".", O_PATH | O_CLOEXEC);
	if (before < 0 || chdir(directory) != 0)
		return error_errno("%s", directory);
	struct error *err = error_wrap(extract_all(in, budget), "%s", name);
	return error_first(err, fchdir(before) != 0 ? error_errno("the working directory") : NULL);
}

static int remove_member(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status, (void)kind, (void)place;
	return remove(path);
}

struct error *tar_unpack(const char *path, const char *directory, struct unpack_budget *budget)
{
	enum { OPEN_FOLDERS = 16 };
	struct stat status;
	if (lstat(directory, &status) == 0)
		return error_create("%s: %s", directory, strerror(EEXIST));
	const struct span name = path_trim_slashes(span_of(directory));
	AUTO_FREE char *draft = NULL;
	TRY(string_format(&draft, "%.*s.%d.part", (int)name.size, name.data, getpid()));
	if (mkdir(draft, 0777) != 0)
		return error_errno("%s", directory);
	struct error *err = unpack_into(path, draft, budget);
	if (!err && rename(draft, directory) != 0)
		err = error_errno("%s", directory);
	if (err)
		nftw(draft, remove_member, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
	return err;
}
