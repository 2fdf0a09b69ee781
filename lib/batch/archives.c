#include "batch/archives.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/contents.h"
#include "batch/stamp.h"
#include "unpack/companion.h"

// `perf record --threads` and `--kcore` call their capture `data`.
static bool holds_archives(const char *path)
{
	AUTO_CLOSE const int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct stat status;
	return directory >= 0 &&
	       fstatat(directory, "perf.data", &status, AT_SYMLINK_NOFOLLOW) != 0 &&
	       (fstatat(directory, "data", &status, 0) != 0 || !S_ISREG(status.st_mode));
}

// A capture's companion stands for the capture, which would otherwise count twice.
static struct error *visit_archive(const struct archive_search *search, const char *path)
{
	AUTO_FREE char *capture = NULL;
	TRY(companion_find_capture(path, &capture));
	return search->visit(search->context, capture ? capture : path, capture != NULL);
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static struct error *visit_entry(const struct archive_search *search, const char *directory,
				 const char *name)
{
	AUTO_FREE char *path = NULL;
	TRY(string_format(&path, "%s%s%s", directory, span_ends(span_of(directory), "/") ? "" : "/",
			  name));
	return is_same_file(path, search->batch) ? NULL : visit_archive(search, path);
}

static struct error *visit_path(const struct archive_search *search, const char *path)
{
	if (!holds_archives(path))
		return visit_archive(search, path);
	if (is_same_file(path, search->batch))
		return error_create("%s holds the archives; give the batch another directory",
				    path);

	AUTO_FREE struct dirent **entries = NULL;
	const int count = scandir(path, &entries, is_visible, alphasort);
	if (count < 0)
		return error_errno("%s", path);
	struct error *err = NULL;
	for (int i = 0; i < count; i++) {
		if (!err)
			err = visit_entry(search, path, entries[i]->d_name);
		free(entries[i]);
	}
	return err;
}

static struct error *visit_list(const struct archive_search *search)
{
	CLEANUP(file_contents_deinit) struct file_contents list = { 0 };
	CLEANUP(buffer_deinit) struct buffer path = { 0 };
	TRY(file_contents_init(&list, "-"));
	if (search->terminator && span_find(list.bytes, '\0'))
		return error_create("stdin: expected a list of archives, one on each line; "
				    "for names that end in NUL give --null");
	for (struct span rest = list.bytes; rest.size;) {
		const struct span name =
			search->terminator ? span_line(&rest) : span_cut(&rest, '\0');
		path.size = 0;
		buffer_put(&path, name);
		if (span_trim(name).size)
			TRY(visit_path(search, buffer_string(&path)));
	}
	return buffer_check(&path);
}

struct error *archives_find(const struct archive_search *search, const char *const *operands)
{
	if (!*operands)
		return visit_list(search);
	for (; *operands; operands++)
		TRY(strcmp(*operands, "-") == 0 ? visit_list(search) :
						  visit_path(search, *operands));
	return NULL;
}
