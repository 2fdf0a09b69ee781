#include "object/debug_file.h"

#include <zlib.h>

#include "base/path.h"
#include "elf/identity.h"
#include "object/internal.h"

struct span object_debug_link(const struct object *object)
{
	uint32_t checksum;
	return elf_debug_link(&object->elf, &checksum);
}

bool object_is_debug_file(const struct object *object, const struct object *debug)
{
	if (!debug->elf.elf)
		return false;
	if (object->build_id.size && debug->build_id.size)
		return span_equal(object->build_id, debug->build_id);
	uint32_t checksum;
	return elf_debug_link(&object->elf, &checksum).size &&
	       crc32_z(0, (const Bytef *)debug->bytes.data, debug->bytes.size) == checksum;
}

struct object *open_regular_object(void *context, const char *path)
{
	(void)context;
	struct object *object = NULL;
	if (file_is_regular(path))
		error_destroy(object_open(path, &object));
	return object;
}

void put_debug_path(const char *root, struct span build_id, struct buffer *out)
{
	buffer_printf(out, "%s/.build-id/", root);
	buffer_put_hex_bytes(out, span_head(build_id, 1));
	buffer_put_byte(out, '/');
	buffer_put_hex_bytes(out, span_skip(build_id, 1));
	buffer_put_string(out, ".debug");
}

// Each path is followed by a NUL.
static void list_places(const struct object *object, struct span path, const char *root,
			struct buffer *places)
{
	if (object->build_id.size > 1) {
		put_debug_path(root, object->build_id, places);
		buffer_put_byte(places, '\0');
	}
	const int folder = (int)path_directory(path).size;
	const struct span link = object_debug_link(object);
	if (link.size && !span_find(link, '/')) {
		buffer_printf(places, "%.*s%.*s%c", folder, path.data, SPAN_SHOWN(link), '\0');
		buffer_printf(places, "%.*s.debug/%.*s%c", folder, path.data, SPAN_SHOWN(link),
			      '\0');
		if (span_starts(path, "/"))
			buffer_printf(places, "%s%.*s%.*s%c", root, folder, path.data,
				      SPAN_SHOWN(link), '\0');
	}
	if (!span_starts(path, "/"))
		return;
	// A module's debug file is not compressed.
	const char *module_end = span_search(span_base_name(path), SPAN(".ko."));
	const int size = module_end ? (int)(module_end + 3 - path.data) : (int)path.size;
	buffer_printf(places, "%s%.*s%c", root, size, path.data, '\0');
	buffer_printf(places, "%s%.*s.debug%c", root, size, path.data, '\0');
}

// A stripped copy has the same build id, and nothing to add.
static bool has_more_to_tell(const struct object *debug)
{
	return object_has_full_symbols(debug) ||
	       elf_section_named(&debug->elf, SPAN(".debug_info")) ||
	       elf_section_named(&debug->elf, SPAN(".zdebug_info"));
}

struct error *object_find_debug_file(const struct object *object, const char *path,
				     const char *root, object_opener *open, void *context,
				     struct object **debug)
{
	*debug = NULL;
	if (!object->build_id.size && !object_debug_link(object).size)
		return NULL;
	CLEANUP(buffer_deinit) struct buffer places = { 0 };
	list_places(object, span_of(path), root, &places);
	TRY(buffer_check(&places));
	for (struct span rest = buffer_span(&places); rest.size && !*debug;) {
		AUTO(object) *candidate = open(context, span_cut(&rest, '\0').data);
		if (candidate && has_more_to_tell(candidate) &&
		    object_is_debug_file(object, candidate))
			*debug = TAKE(candidate);
	}
	return NULL;
}
