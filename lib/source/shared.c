#include "source/shared.h"

#include "base/path.h"

// Each path is followed by a NUL.
static void list_places(const struct source_options *options, struct span link,
			struct span build_id, struct buffer *places)
{
	if (!span_starts(link, "/"))
		buffer_put(places, path_directory(span_of(options->path)));
	if (span_eat(&link, DEBUG_ROOT "/"))
		buffer_printf(places, "%s/", options->root);
	buffer_put(places, link);
	buffer_put_byte(places, '\0');
	put_debug_path(options->root, build_id, places);
	buffer_put_byte(places, '\0');
}

struct error *find_shared_file(const struct elf_file *file, const struct source_options *options,
			       struct object **shared)
{
	*shared = NULL;
	const struct elf_section *section = elf_section_named(file, SPAN(".gnu_debugaltlink"));
	struct span build_id = section ? section->bytes : SPAN("");
	const struct span link = span_cut(&build_id, '\0');
	if (!build_id.size)
		return NULL;
	CLEANUP(buffer_deinit) struct buffer places = { 0 };
	list_places(options, link, build_id, &places);
	TRY(buffer_check(&places));
	for (struct span rest = buffer_span(&places); rest.size && !*shared;) {
		AUTO(object) *candidate =
			options->open(options->context, span_cut(&rest, '\0').data);
		if (candidate && object_elf(candidate) &&
		    span_equal(object_build_id(candidate), build_id))
			*shared = TAKE(candidate);
	}
	return NULL;
}
