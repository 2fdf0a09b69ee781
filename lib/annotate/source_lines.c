#include "annotate/source_lines.h"

#include <stdatomic.h>

struct source_lines {
	struct code_file found; // borrows the object; holds the debug file if it was looked for
	struct source_map *map;
	warning_fn *warn;
	atomic_flag has_warned;
};

void source_lines_destroy(struct source_lines *lines)
{
	source_map_release(&lines->map);
	lines->found.object = NULL;
	code_file_deinit(&lines->found);
	free(lines);
}

static void warn_once(struct source_lines *lines, struct error *damage)
{
	if (damage && !atomic_flag_test_and_set(&lines->has_warned))
		lines->warn("%s: source lines are left out: %s", lines->found.path,
			    error_message(damage));
	error_destroy(damage);
}

struct error *source_lines_create(const struct object *object, const char *path,
				  const struct object *debug, const char *debug_path,
				  const struct archive *archive, warning_fn *warn,
				  struct source_lines **lines)
{
	TRY(ALLOCATE(*lines, 1));
	**lines = (struct source_lines){ CODE_FILE_MISSING, NULL, warn, ATOMIC_FLAG_INIT };
	struct code_file *found = &(*lines)->found;
	TRY(string_format(&found->path, "%s", path));
	if (!debug) {
		AUTO_FREE char *real_path = realpath(path, NULL);
		found->object = (struct object *)object;
		TRY(code_file_find_debug(found, archive, span_of(real_path)));
		debug = found->debug;
		debug_path = found->debug_path;
	}
	struct path shared;
	warn_once(*lines, source_map_in_archive(debug ? debug : object, debug ? debug_path : path,
						archive, false, &shared, &(*lines)->map));
	return NULL;
}

void source_lines_fill(struct source_lines *lines, struct span section,
		       struct source_frames *frames, struct line *line)
{
	if (!lines->map)
		return;
	struct error *damage = source_map_find(lines->map, section, line->address, frames);
	if (!damage) {
		line->source = frames->items[0].path;
		line->source_line = frames->items[0].line;
	}
	warn_once(lines, damage);
}
