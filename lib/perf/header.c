#include "perf/header.h"

#include "base/contents.h"

enum { SECTION_SIZE = 16, FEATURE_WORDS = 4, EVENT_TYPE_SIZE = 72 };

struct section {
	uint64_t offset, size;
};

struct file_header {
	uint64_t event_size;
	struct section events, data, event_types;
	uint64_t features[FEATURE_WORDS];
};

static struct error *read_section(struct cursor *cursor, struct section *section)
{
	TRY(cursor_u64(cursor, &section->offset));
	return cursor_u64(cursor, &section->size);
}

static struct error *section_bytes(struct cursor file, struct section section, struct span *bytes)
{
	TRY(cursor_seek(&file, section.size ? section.offset : 0));
	return cursor_bytes(&file, section.size, bytes);
}

static bool has_feature(const struct file_header *header, uint32_t feature)
{
	return header->features[feature / 64] >> (feature % 64) & 1;
}

static struct error *read_file_header(struct cursor file, struct file_header *header)
{
	TRY(cursor_seek(&file, PERF_PIPE_HEADER_SIZE));
	TRY(cursor_u64(&file, &header->event_size));
	TRY(read_section(&file, &header->events));
	TRY(read_section(&file, &header->data));
	TRY(read_section(&file, &header->event_types));
	for (size_t i = 0; i < FEATURE_WORDS; i++)
		TRY(cursor_u64(&file, &header->features[i]));

	// The bits are stored in `long`s. On a 32-bit big-endian machine that swaps each word's
	// halves, which shows in where the host name's bit is: every perf sets it.
	if (file.order == ORDER_BIG && !has_feature(header, FEATURE_HOSTNAME) &&
	    has_feature(header, FEATURE_HOSTNAME + 32))
		for (size_t i = 0; i < FEATURE_WORDS; i++)
			header->features[i] = header->features[i] << 32 | header->features[i] >> 32;
	return NULL;
}

static struct error *read_events(struct cursor file, const struct file_header *header,
				 struct perf_metadata *metadata)
{
	if (header->event_size <= SECTION_SIZE || header->events.size < header->event_size)
		return error_create("the header lists no event");
	TRY(cursor_seek(&file, header->events.offset));
	uint64_t id_bytes = 0;
	for (uint64_t left = header->events.size / header->event_size; left; left--) {
		struct span attributes, ids;
		struct section id_section;
		TRY(cursor_bytes(&file, header->event_size - SECTION_SIZE, &attributes));
		TRY(read_section(&file, &id_section));
		TRY(section_bytes(file, id_section, &ids));
		if ((id_bytes += ids.size) > file.bytes.size)
			return error_create("offset %zu: the events' ids overlap", file.offset);
		TRY(perf_metadata_add_event(metadata, attributes, ids));
	}
	return NULL;
}

static struct error *read_features(struct cursor file, const struct file_header *header,
				   struct perf_metadata *metadata)
{
	struct span bytes;
	TRY(section_bytes(file, header->event_types, &bytes));
	for (; bytes.size >= EVENT_TYPE_SIZE; bytes = span_skip(bytes, EVENT_TYPE_SIZE))
		TRY(perf_metadata_add_event_type(metadata, span_head(bytes, EVENT_TYPE_SIZE)));

	TRY(cursor_seek(&file, header->data.offset + header->data.size));
	for (uint32_t feature = 0; feature < FEATURE_WORDS * 64; feature++) {
		if (!has_feature(header, feature))
			continue;
		struct section section;
		TRY(read_section(&file, &section));
		TRY(section_bytes(file, section, &bytes));
		TRY(error_wrap(perf_metadata_add_feature(metadata, feature, bytes),
			       "the section at offset %" PRIu64, section.offset));
	}
	return NULL;
}

struct error *perf_header_read(struct perf_capture *capture, bool *has_parts)
{
	struct record_source *source = &capture->sources[0];
	CLEANUP(file_contents_deinit) struct file_contents contents = { 0 };
	TRY(file_contents_init_fd(&contents, source->fd, "cannot map"));
	const struct cursor file = { contents.bytes, 0, capture->metadata.order };

	struct file_header header;
	TRY(error_wrap(read_file_header(file, &header), "the header is cut short"));
	TRY(read_events(file, &header, &capture->metadata));
	*has_parts = has_feature(&header, FEATURE_DIR_FORMAT);
	source->start = header.data.offset;
	if (header.data.offset > file.bytes.size || header.data.size > INT64_MAX)
		return error_create("the header puts the records past the end of the file");

	// perf writes the size, and the sections after the records, only when it ends in good
	// order.
	source->end = header.data.size ? header.data.offset + header.data.size : UINT64_MAX;
	struct error *damage =
		header.data.size ?
			error_wrap(read_features(file, &header, &capture->metadata),
				   "%s: what follows the records is damaged or cut short",
				   source->name) :
			error_create(
				"%s: the recorder was killed (the header's data size is 0); the "
				"whole records were read, but there are no build ids",
				source->name);
	capture->damage = error_first(capture->damage, damage);
	return NULL;
}
