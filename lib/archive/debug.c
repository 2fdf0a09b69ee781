#include "archive/debug.h"

#include "object/debug_file.h"

struct debug_search {
	const char *root;
	struct path latest;
};

static struct object *open_inside(void *context, const char *path)
{
	struct debug_search *search = context;
	if (!path_find_inside(search->root, span_of(path), &search->latest))
		return NULL;
	return open_regular_object(NULL, search->latest.text);
}

static void try_perf_tree(struct code_file *file, const char *tree, struct span build_id,
			  struct debug_search *search)
{
	if (file->debug || !find_by_build_id(tree, build_id, "debug", &search->latest))
		return;
	AUTO(object) *debug = open_regular_object(NULL, search->latest.text);
	if (debug && object_is_debug_file(file->object, debug))
		file->debug = TAKE(debug);
}

static struct error *try_root(struct code_file *file, const char *root, const char *recorded_path,
			      struct debug_search *search)
{
	if (file->debug || !root)
		return NULL;
	search->root = root;
	return object_find_debug_file(file->object, recorded_path, DEBUG_ROOT, open_inside, search,
				      &file->debug);
}

struct error *code_file_find_debug(struct code_file *file, const struct archive *archive,
				   struct span recorded_path)
{
	if (!file->object || !object_elf(file->object))
		return NULL;
	AUTO_FREE char *path = NULL;
	TRY(string_format(&path, "%.*s", (int)recorded_path.size, recorded_path.data));
	CLEANUP(buffer_deinit) struct buffer id = { 0 };
	buffer_put_hex_bytes(&id, object_build_id(file->object));

	struct debug_search search;
	TRY(try_root(file, archive->root, path, &search));
	try_perf_tree(file, archive->directory, buffer_span(&id), &search);
	TRY(try_root(file, "", path, &search));
	try_perf_tree(file, archive->cache, buffer_span(&id), &search);
	return file->debug ? string_format(&file->debug_path, "%s", search.latest.text) : NULL;
}

struct shared_search {
	const struct archive *archive;
	struct path *opened;
};

static struct object *open_anywhere(void *context, const char *path)
{
	const struct shared_search *search = context;
	struct path found;
	if (!path_find_inside(search->archive->root, span_of(path), &found) &&
	    !path_find_inside("", span_of(path), &found))
		return NULL;
	*search->opened = found;
	return open_regular_object(NULL, found.text);
}

struct error *source_map_in_archive(const struct object *object, const char *path,
				    const struct archive *archive, bool inlines,
				    struct path *shared, struct source_map **map)
{
	// A relative link counts from where the file was recorded, or else from where it really is.
	struct span recorded = span_of(path);
	const bool is_in_root = archive->root && span_eat(&recorded, archive->root);
	AUTO_FREE char *real_path = realpath(path, NULL);
	shared->text[0] = '\0';
	struct shared_search search = { archive, shared };
	const struct source_options options = {
		.inlines = inlines,
		.path = is_in_root || !real_path ? recorded.data : real_path,
		.root = DEBUG_ROOT,
		.open = open_anywhere,
		.context = &search,
	};
	return error_wrap(source_map_create(object, &options, map), "%s", path);
}
