#include "unpack/tar.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"

enum { MEMBER_LIMIT = 1000000, READ_SIZE = 1 << 18 };

static void free_archive(struct archive **archive)
{
	archive_free(*archive);
}

static struct error *failure(struct archive *archive)
{
	const char *cause = archive_error_string(archive);
	return error_create("%s", cause ? cause : "damaged or cut short");
}

// A sparse member counts at its full size.
static struct error *charge(struct unpack_budget *budget, struct archive_entry *entry)
{
	if (++budget->members > MEMBER_LIMIT)
		return error_create("more than the limit of %d members", MEMBER_LIMIT);
	const uint64_t size = (uint64_t)archive_entry_size(entry);
	if (size > budget->byte_limit - budget->bytes)
		return error_create("unpacks to more than the limit of %" PRIu64
				    " bytes; SYMPIPE_UNPACK_LIMIT sets another",
				    budget->byte_limit);
	budget->bytes += size;
	return NULL;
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
		TRY(charge(budget, entry));
		struct error *err = extract(in, entry, disk);
		if (err)
			return error_wrap(err, "member %s", archive_entry_pathname(entry));
	}
}

struct error *tar_unpack(const char *path, const char *directory, struct unpack_budget *budget)
{
	AUTO_CLOSE int fd = -1;
	TRY(file_open(path, &fd));
	CLEANUP(free_archive) struct archive *in = archive_read_new();
	if (!in)
		return error_no_memory();
	archive_read_support_filter_all(in);
	archive_read_support_format_tar(in);
	if (archive_read_open_fd(in, fd, READ_SIZE) != ARCHIVE_OK)
		return error_wrap(failure(in), "%s: neither a perf capture nor a tar archive",
				  path);

	AUTO_CLOSE const int before = open(".", O_PATH | O_CLOEXEC);
	if (before < 0 || chdir(directory) != 0)
		return error_errno("%s", directory);
	struct error *err = error_wrap(extract_all(in, budget), "%s", path);
	return error_first(err, fchdir(before) != 0 ? error_errno("the working directory") : NULL);
}
