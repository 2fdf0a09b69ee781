#include "archive/archive.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/contents.h"
#include "base/path.h"
#include "object/debug_file.h"

static struct error *check_format(const char *path)
{
	CLEANUP(file_contents_deinit) struct file_contents contents = { 0 };
	TRY(file_contents_init(&contents, path));
	struct span rest = contents.bytes;
	const struct span version = span_trim(span_line(&rest));
	if (span_is(version, FORMAT_VERSION))
		return NULL;
	return error_create(
		"%s: this pack has format %.*s, and this sympipe reads format " FORMAT_VERSION
		"; install a newer one",
		path, SPAN_SHOWN(version));
}

// In a directory that is no pack, a file of the manifest's name is the user's own.
static struct error *read_pack(struct archive *archive)
{
	struct path path;
	if (!path_find_inside(archive->directory, SPAN(FORMAT_NAME), &path))
		return NULL;
	TRY(check_format(path.text));
	if (!path_find_inside(archive->directory, SPAN(MANIFEST_NAME), &path))
		return error_create("%s: this pack has lost its " MANIFEST_NAME,
				    archive->directory);
	return manifest_read(&archive->manifest, path.text);
}

static struct error *open_directory(struct archive *archive, const char *directory)
{
	struct stat status;
	if (stat(directory, &status) != 0)
		return error_errno("%s", directory);
	if (!S_ISDIR(status.st_mode))
		return error_create(
			"%s: not a directory; unpack it with capture-unpack, or give it "
			"to capture-report",
			directory);
	const struct span name = path_trim_slashes(span_of(directory));
	TRY(string_format(&archive->directory, "%.*s", (int)name.size, name.data));

	// Were `root` a link, all below it would be outside the archive.
	TRY(string_format(&archive->root, "%s/root", archive->directory));
	if (lstat(archive->root, &status) != 0 || !S_ISDIR(status.st_mode))
		free(TAKE(archive->root));
	return read_pack(archive);
}

struct error *archive_init(struct archive *archive, const char *directory)
{
	*archive = (struct archive){ 0 };
	const char *home = getenv("HOME");
	if (home)
		TRY(string_format(&archive->cache, "%s/.debug", home));
	return directory ? open_directory(archive, directory) : NULL;
}

void archive_deinit(struct archive *archive)
{
	free(archive->directory);
	free(archive->root);
	free(archive->cache);
	manifest_deinit(&archive->manifest);
	*archive = (struct archive){ 0 };
}

// Before 4.8 an entry was the file itself, not a directory. Before 5.11 its id was padded to 20
// bytes.
bool find_by_build_id(const char *tree, struct span build_id, const char *member,
		      struct path *found)
{
	enum { PADDED_DIGITS = 40 };
	if (build_id.size <= 2 || build_id.size > PADDED_DIGITS)
		return false;
	const struct span rest = span_skip(build_id, 2);
	const int paddings[] = { 0, (int)(PADDED_DIGITS - build_id.size) };
	for (size_t i = 0; i < COUNT_OF(paddings); i++) {
		char entry[128];
		const int size =
			snprintf(entry, sizeof(entry), ".build-id/%.2s/%.*s%.*d/%s", build_id.data,
				 (int)rest.size, rest.data, paddings[i], 0, member);
		const struct span whole = { entry, (size_t)size };
		if (path_find_inside(tree, whole, found) ||
		    (strcmp(member, "debug") != 0 &&
		     path_find_inside(tree, span_head(whole, whole.size - strlen(member)), found)))
			return true;
	}
	return false;
}
