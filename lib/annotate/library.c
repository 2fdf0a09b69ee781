#include "annotate/library.h"

#include "annotate/open.h"

struct library_file {
	struct program program;
	struct locator locator;
};

void library_deinit(struct library *library)
{
	for (uint32_t i = 0; i < library->files.count; i++) {
		struct library_file *file = *(struct library_file **)dict_value(&library->files, i);
		if (!file)
			continue;
		locator_deinit(&file->locator);
		program_deinit(&file->program);
		free(file);
	}
	dict_deinit(&library->files);
	buffer_deinit(&library->key);
}

static struct error *find_file(struct library *library, struct span key, struct library_file **file,
			       bool *added)
{
	uint32_t entry;
	library->files.value_size = sizeof(*file);
	TRY(dict_add(&library->files, key, &entry, added));
	struct library_file **slot = dict_value(&library->files, entry);
	if (*added)
		TRY(ALLOCATE(*slot, 1));
	*file = *slot;
	return NULL;
}

struct error *library_open_given(struct library *library, struct locator **locator)
{
	struct library_file *file;
	bool added;
	TRY(find_file(library, SPAN(""), &file, &added));
	file->locator.program = &file->program;
	*locator = &file->locator;
	return program_open(&file->program, library->options->object, library->options);
}

struct error *library_open_listed(struct library *library, struct span path, struct span debug_path,
				  struct locator **locator)
{
	struct buffer *key = &library->key;
	key->size = 0;
	buffer_put(key, path);
	buffer_put_byte(key, '\0');
	buffer_put(key, debug_path);
	const char *paths = buffer_string(key);
	TRY(buffer_check(key));

	struct library_file *file;
	bool added;
	TRY(find_file(library, buffer_span(key), &file, &added));
	struct error *err = added ? program_open_listed(&file->program, paths,
							paths + path.size + 1, library->options) :
				    NULL;
	if (err) {
		library->options->warn("%s", error_message(err));
		error_destroy(err);
		program_deinit(&file->program);
	} else if (added) {
		file->locator.program = &file->program;
	}
	*locator = file->locator.program ? &file->locator : NULL;
	return NULL;
}
