#include "source/shared.h"

#include <elfutils/libdwelf.h>

#include "base/buffer.h"

// Each path is followed by a NUL.
static void list_places(const struct source_options *options, struct span link,
			struct span build_id, struct buffer *places)
{
	const char *slash = span_find_last(span_of(options->path), '/');
	if (slash && !span_starts(link, "/"))
		buffer_put(places, span_between(options->path, slash + 1));
	if (span_eat(&link, DEBUG_ROOT "/"))
		buffer_printf(places, "%s/", options->root);
	buffer_put(places, link);
	buffer_put_byte(places, '\0');

	CLEANUP(buffer_deinit) struct buffer id = { 0 };
	buffer_put_hex_bytes(&id, build_id);
	const char *digits = buffer_string(&id);
	if (!id.failed)
		buffer_printf(places, "%s/.build-id/%.2s/%s.debug%c", options->root, digits,
			      digits + 2, '\0');
}

struct error *find_shared_file(Dwarf *dwarf, const struct source_options *options,
			       struct object **shared)
{
	*shared = NULL;
	const char *link;
	const void *id;
	const ssize_t id_size = dwelf_dwarf_gnu_debugaltlink(dwarf, &link, &id);
	if (id_size <= 0)
		return NULL;
	const struct span build_id = { id, (size_t)id_size };
	CLEANUP(buffer_deinit) struct buffer places = { 0 };
	list_places(options, span_of(link), build_id, &places);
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
