#include "archive/paths.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINK_LIMIT = 40 };

// Written out, not left to openat2, because other programs are later handed the resulting path.
struct walk {
	struct path *done;
	size_t root_size, size;
	struct path pending;
	struct span rest; // in `pending`
};

static void go_up(struct walk *walk)
{
	while (walk->size > walk->root_size && walk->done->text[--walk->size] != '/')
		;
	walk->done->text[walk->size] = '\0';
}

static bool go_down(struct walk *walk, struct span name)
{
	if (walk->size + name.size + 2 > PATH_MAX)
		return false;
	walk->size +=
		(size_t)sprintf(walk->done->text + walk->size, "/%.*s", (int)name.size, name.data);
	return true;
}

static bool follow_link(struct walk *walk)
{
	struct path target;
	const ssize_t length = readlink(walk->done->text, target.text, PATH_MAX);
	const size_t size = (size_t)length + 1 + walk->rest.size;
	if (length <= 0 || size > PATH_MAX)
		return false;
	target.text[length] = '/';
	memcpy(target.text + length + 1, walk->rest.data, walk->rest.size);
	walk->pending = target;
	walk->rest = (struct span){ walk->pending.text, size };
	if (target.text[0] == '/')
		walk->size = walk->root_size;
	go_up(walk);
	return true;
}

bool path_find_inside(const char *root, struct span path, struct path *found)
{
	if (!root || strlen(root) >= PATH_MAX || span_find(path, '\0'))
		return false;
	struct walk walk = { .done = found, .rest = path };
	walk.size = walk.root_size = (size_t)sprintf(found->text, "%s", root);

	struct stat status;
	for (size_t links = 0; walk.rest.size;) {
		const struct span name = span_cut(&walk.rest, '/');
		if (span_is(name, ".."))
			go_up(&walk);
		if (!name.size || span_is(name, ".") || span_is(name, ".."))
			continue;
		if (!go_down(&walk, name) || lstat(found->text, &status) != 0)
			return false;
		if (S_ISLNK(status.st_mode) && (++links > LINK_LIMIT || !follow_link(&walk)))
			return false;
	}
	return lstat(found->text, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}
