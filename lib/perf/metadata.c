#include "perf/metadata.h"

#include "base/memory.h"

enum { EVENT_LIMIT = 16384, UPDATE_NAME = 2, BUILD_ID_ROOM = 24, BUILD_ID_LONGEST = 20 };

void perf_metadata_init(struct perf_metadata *metadata, enum byte_order order)
{
	*metadata = (struct perf_metadata){
		.order = order,
		.event_of_id = DICT_OF(uint32_t),
		.build_ids = DICT_OF(struct span),
	};
}

void perf_metadata_deinit(struct perf_metadata *metadata)
{
	free(metadata->events);
	dict_deinit(&metadata->event_of_id);
	dict_deinit(&metadata->build_ids);
	arena_deinit(&metadata->strings);
}

struct error *perf_metadata_add_event(struct perf_metadata *metadata, struct span attributes,
				      struct span ids)
{
	if (metadata->event_count == EVENT_LIMIT)
		return error_create("more than the limit of %d events", EVENT_LIMIT);
	TRY(GROW(metadata->events, metadata->event_capacity, metadata->event_count + 1));
	TRY(perf_event_init(&metadata->events[metadata->event_count], attributes, metadata->order));
	const uint32_t event = (uint32_t)metadata->event_count++;
	for (; ids.size >= 8; ids = span_skip(ids, 8)) {
		const uint64_t id = load_u64(ids.data, metadata->order);
		uint32_t entry;
		TRY(dict_add(&metadata->event_of_id, SPAN_OF_VALUE(id), &entry, NULL));
		*(uint32_t *)dict_value(&metadata->event_of_id, entry) = event;
	}
	return NULL;
}

uint32_t perf_metadata_event_of_id(const struct perf_metadata *metadata, uint64_t id)
{
	if (metadata->event_count == 1)
		return 0;
	const uint32_t entry = dict_find(&metadata->event_of_id, SPAN_OF_VALUE(id));
	return entry == DICT_ABSENT ? entry :
				      *(uint32_t *)dict_value(&metadata->event_of_id, entry);
}

static struct error *name_event(struct perf_metadata *metadata, size_t event, struct span name)
{
	if (event >= metadata->event_count)
		return NULL;
	return arena_copy(&metadata->strings, padded_name(name), &metadata->events[event].name);
}

struct error *perf_metadata_add_event_type(struct perf_metadata *metadata, struct span entry)
{
	struct cursor cursor = { entry, 0, metadata->order };
	uint64_t config;
	TRY(cursor_u64(&cursor, &config));
	// The entries come in the events' order, and events of different types can share a number.
	for (size_t i = 0; i < metadata->event_count; i++)
		if (metadata->events[i].config == config && !metadata->events[i].name.size)
			return name_event(metadata, i, span_skip(entry, cursor.offset));
	return NULL;
}

static struct error *read_string(struct cursor *cursor, struct span *string)
{
	uint32_t size;
	TRY(cursor_u32(cursor, &size));
	return cursor_bytes(cursor, size, string);
}

static struct error *keep_string(struct perf_metadata *metadata, struct cursor *cursor,
				 struct span *kept)
{
	struct span string;
	TRY(read_string(cursor, &string));
	return arena_copy(&metadata->strings, padded_name(string), kept);
}

static struct error *add_event_descriptions(struct perf_metadata *metadata, struct cursor *cursor)
{
	uint32_t count, attributes_size;
	TRY(cursor_u32(cursor, &count));
	TRY(cursor_u32(cursor, &attributes_size));
	for (uint32_t i = 0; i < count; i++) {
		uint32_t id_count;
		struct span name, ids;
		TRY(cursor_skip(cursor, attributes_size));
		TRY(cursor_u32(cursor, &id_count));
		TRY(read_string(cursor, &name));
		TRY(cursor_array(cursor, id_count, 8, &ids));
		const uint32_t event =
			id_count ? perf_metadata_event_of_id(metadata,
							     load_u64(ids.data, cursor->order)) :
				   i;
		TRY(name_event(metadata, event, name));
	}
	return NULL;
}

// Before 5.11 perf padded short ids with zeros and did not say so. Linkers make 8, 16 or 20 bytes.
static struct span unpadded_build_id(struct span room, uint16_t misc)
{
	if (misc & MISC_BUILD_ID_SIZE)
		return span_head(room, MIN((uint8_t)room.data[BUILD_ID_LONGEST], BUILD_ID_LONGEST));
	size_t used = BUILD_ID_LONGEST;
	while (used && !room.data[used - 1])
		used--;
	return span_head(room, used == 0 ? 0 : used <= 8 ? 8 : used <= 16 ? 16 : BUILD_ID_LONGEST);
}

// The kernel's id is filed under its vmlinux where perf found one.
static bool names_kernel(struct span path, uint16_t misc)
{
	if (span_starts(path, "[kernel.kallsyms]"))
		return true;
	const struct span base = span_base_name(path);
	return (misc & MISC_MODE_MASK) == MODE_KERNEL && !span_search(base, SPAN(".ko")) &&
	       !span_starts(base, "[") && !span_starts(base, "bpf_");
}

static struct error *add_build_id(struct perf_metadata *metadata, uint16_t misc, struct span body)
{
	struct cursor cursor = { body, 0, metadata->order };
	struct span room, id;
	TRY(cursor_skip(&cursor, sizeof(uint32_t)));
	TRY(cursor_bytes(&cursor, BUILD_ID_ROOM, &room));
	if ((misc & MISC_MODE_MASK) > MODE_USER)
		return NULL;
	const struct span path = padded_name(span_skip(body, cursor.offset));
	TRY(arena_copy(&metadata->strings, unpadded_build_id(room, misc), &id));
	if (names_kernel(path, misc)) {
		metadata->kernel_build_id = id;
		return NULL;
	}
	uint32_t entry;
	bool added;
	TRY(dict_add(&metadata->build_ids, path, &entry, &added));
	// Containers can each have another file at one path; nothing says which process had which.
	struct span *listed = dict_value(&metadata->build_ids, entry);
	*listed = added || span_equal(*listed, id) ? id : SPAN("");
	return NULL;
}

static struct error *add_build_ids(struct perf_metadata *metadata, struct cursor *cursor)
{
	while (cursor_left(cursor)) {
		uint16_t misc, size;
		struct span body;
		TRY(cursor_skip(cursor, sizeof(uint32_t)));
		TRY(cursor_u16(cursor, &misc));
		TRY(cursor_u16(cursor, &size));
		TRY(cursor_bytes(cursor, (uint64_t)size - RECORD_HEADER_SIZE, &body));
		TRY(add_build_id(metadata, misc, body));
	}
	return NULL;
}

struct span perf_metadata_build_id(const struct perf_metadata *metadata, struct span path)
{
	const uint32_t entry = dict_find(&metadata->build_ids, path);
	return entry == DICT_ABSENT ? SPAN("") :
				      *(struct span *)dict_value(&metadata->build_ids, entry);
}

struct error *perf_metadata_add_feature(struct perf_metadata *metadata, uint64_t feature,
					struct span bytes)
{
	struct cursor cursor = { bytes, 0, metadata->order };
	switch (bytes.size ? feature : 0) {
	case FEATURE_BUILD_ID:
		return add_build_ids(metadata, &cursor);
	case FEATURE_HOSTNAME:
		return keep_string(metadata, &cursor, &metadata->host);
	case FEATURE_OSRELEASE:
		return keep_string(metadata, &cursor, &metadata->release);
	case FEATURE_ARCH:
		return keep_string(metadata, &cursor, &metadata->machine);
	case FEATURE_EVENT_DESC:
		return add_event_descriptions(metadata, &cursor);
	default:
		return NULL;
	}
}

static struct error *add_piped_event(struct perf_metadata *metadata, struct cursor *cursor)
{
	uint32_t size;
	TRY(cursor_skip(cursor, sizeof(uint32_t)));
	TRY(cursor_u32(cursor, &size));
	TRY(cursor_seek(cursor, size));
	return perf_metadata_add_event(metadata, span_head(cursor->bytes, size),
				       span_skip(cursor->bytes, size));
}

struct error *perf_metadata_add_record(struct perf_metadata *metadata,
				       const struct perf_record *record)
{
	struct cursor cursor = { record->body, 0, metadata->order };
	uint64_t kind, id;
	switch (record->type) {
	case RECORD_HEADER_ATTR:
		return add_piped_event(metadata, &cursor);
	case RECORD_HEADER_EVENT_TYPE:
		return perf_metadata_add_event_type(metadata, record->body);
	case RECORD_HEADER_BUILD_ID:
		return add_build_id(metadata, record->misc, record->body);
	case RECORD_HEADER_FEATURE:
		TRY(cursor_u64(&cursor, &kind));
		return perf_metadata_add_feature(metadata, kind,
						 span_skip(record->body, cursor.offset));
	case RECORD_EVENT_UPDATE:
		TRY(cursor_u64(&cursor, &kind));
		TRY(cursor_u64(&cursor, &id));
		if (kind != UPDATE_NAME)
			return NULL;
		return name_event(metadata, perf_metadata_event_of_id(metadata, id),
				  span_skip(record->body, cursor.offset));
	default:
		return NULL;
	}
}
