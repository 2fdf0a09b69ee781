#include "unpack/tar.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "base/replace.h"
#include "unpack/input.h"
#include "unpack/writer.h"

enum { MEMBER_LIMIT = 1000000 };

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

static struct error *extract(struct archive *in, struct archive_entry *entry,
			     struct member_writer *writer)
{
	const mode_t type = archive_entry_filetype(entry);
	if (type != AE_IFREG && type != AE_IFDIR && type != AE_IFLNK &&
	    !archive_entry_hardlink(entry))
		return NULL;
	TRY(make_relative(entry, archive_entry_pathname(entry), archive_entry_copy_pathname));
	TRY(make_relative(entry, archive_entry_hardlink(entry), archive_entry_copy_hardlink));
	// Whatever the modes were, all must be readable now and removable later.
	archive_entry_set_perm(entry, type == AE_IFDIR ? 0777 : 0666);
	return member_writer_put(writer, in, entry);
}

static struct error *extract_all(struct archive *in, struct unpack_budget *budget)
{
	CLEANUP(member_writer_deinit)
	struct member_writer writer = { 0 };
	TRY(member_writer_init(&writer));
	for (;;) {
		struct archive_entry *entry;
		// A warning is about a name's character set, and names are used as they are.
		const int outcome = archive_read_next_header(in, &entry);
		if (outcome == ARCHIVE_EOF)
			return NULL;
		if ((outcome != ARCHIVE_OK && outcome != ARCHIVE_WARN) ||
		    !archive_entry_pathname(entry))
			return libarchive_failure(in);
		TRY(charge(budget, entry));
		struct error *err = extract(in, entry, &writer);
		if (err)
			return error_wrap(err, "member %s", archive_entry_pathname(entry));
	}
}

static struct error *unpack_into(const char *path, const char *directory,
				 struct unpack_budget *budget)
{
	CLEANUP(tar_input_deinit) struct tar_input input = { 0 };
	TRY(tar_input_init(&input, path));
	const char *name = file_display_name(path);

	AUTO_CLOSE const int before = open(".", O_PATH | O_CLOEXEC);
	if (before < 0 || chdir(directory) != 0)
		return error_errno("%s", directory);
	struct error *err = extract_all(input.tar, budget);
	err = error_wrap(err ? err : tar_input_finish(&input, budget), "%s", name);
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
	AUTO_FREE char *draft = NULL;
	TRY(draft_path(directory, &draft));
	if (mkdir(draft, 0777) != 0)
		return error_errno("%s", directory);
	struct error *err = unpack_into(path, draft, budget);
	if (!err && rename(draft, directory) != 0)
		err = error_errno("%s", directory);
	if (err)
		nftw(draft, remove_member, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
	return err;
}
