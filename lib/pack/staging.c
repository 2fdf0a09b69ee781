#include "pack/staging.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>

#include "base/contents.h"
#include "base/replace.h"

// Room in a name for what file_replace() adds while it writes.
enum { DRAFT_SUFFIX_SIZE = 16 };

// `members` holds files, and folders with a slash after them.

void staging_deinit(struct staging *staging)
{
	dict_deinit(&staging->members);
}

bool staging_has_room(const struct staging *staging, struct span member)
{
	if (member.size + strlen(staging->directory) + NAME_MAX > PATH_MAX ||
	    span_ends(member, "/"))
		return false;
	for (struct span rest = member; rest.size;) {
		const struct span name = span_cut(&rest, '/');
		if (!name.size || name.size > NAME_MAX - DRAFT_SUFFIX_SIZE || span_is(name, ".") ||
		    span_is(name, "..") ||
		    dict_find(&staging->members, span_between(member.data, span_end(name))) !=
			    DICT_ABSENT)
			return false;
	}
	char folder[PATH_MAX];
	memcpy(folder, member.data, member.size);
	folder[member.size] = '/';
	return dict_find(&staging->members, (struct span){ folder, member.size + 1 }) ==
	       DICT_ABSENT;
}

static struct error *make_folders(struct staging *staging, struct span member, char *path)
{
	if (mkdir(staging->directory, 0777) != 0 && errno != EEXIST)
		return error_errno("%s", staging->directory);
	char *relative = path + strlen(path) - member.size;
	for (char *slash = strchr(relative, '/'); slash; slash = strchr(slash + 1, '/')) {
		uint32_t entry;
		TRY(dict_add(&staging->members, span_between(relative, slash + 1), &entry, NULL));
		*slash = '\0';
		if (mkdir(path, 0777) != 0 && errno != EEXIST)
			return error_errno("%s", path);
		*slash = '/';
	}
	return NULL;
}

struct error *staging_write(struct staging *staging, struct span member, struct span bytes)
{
	if (!staging_has_room(staging, member))
		return NULL;
	AUTO_FREE char *path = NULL;
	TRY(string_format(&path, "%s/%.*s", staging->directory, (int)member.size, member.data));
	TRY(make_folders(staging, member, path));
	uint32_t entry;
	TRY(dict_add(&staging->members, member, &entry, NULL));
	return file_replace(path, bytes);
}

struct error *staging_copy(struct staging *staging, struct span member, const char *path)
{
	if (!staging_has_room(staging, member))
		return NULL;
	CLEANUP(file_contents_deinit) struct file_contents contents = { 0 };
	TRY(file_contents_init(&contents, path));
	return staging_write(staging, member, contents.bytes);
}
