#include "archive/manifest.h"

#include "table/fields.h"
#include "table/reader.h"

enum { OBJECT, BUILD_ID, ORIGIN, STATUS, MEMBER, SEGMENTS, COLUMN_COUNT };

struct manifest_reading {
	struct manifest *manifest;
	size_t columns[COLUMN_COUNT];
};

void manifest_deinit(struct manifest *manifest)
{
	dict_deinit(&manifest->entries);
	arena_deinit(&manifest->strings);
}

// An origin's time comes from the capture's file, and changes when that is unpacked.
static void put_key(const struct identity *identity, struct buffer *key)
{
	table_put_text(key, identity->path);
	table_put_text(key, identity->build_id);
	table_put_text(key, origin_parse(identity->origin).key);
}

static struct error *parse_status(struct span name, enum status *status)
{
	for (*status = STATUS_OK; *status <= STATUS_HIDDEN; ++*status)
		if (span_equal(name, status_name(*status)))
			return NULL;
	return error_create("'%.*s' is not a status", SPAN_SHOWN(name));
}

static struct error *add_entry(void *context, const struct table_row *row)
{
	const struct manifest_reading *reading = context;
	struct manifest *manifest = reading->manifest;
	const size_t *columns = reading->columns;
	const struct identity identity = {
		.path = table_text(row, columns[OBJECT]),
		.build_id = table_text(row, columns[BUILD_ID]),
		.origin = table_text(row, columns[ORIGIN]),
	};
	CLEANUP(buffer_deinit) struct buffer key = { 0 };
	put_key(&identity, &key);
	TRY(buffer_check(&key));
	uint32_t number;
	TRY(dict_add(&manifest->entries, buffer_span(&key), &number, NULL));
	struct manifest_entry *entry = dict_value(&manifest->entries, number);
	TRY(parse_status(table_field(row, columns[STATUS]), &entry->status));
	TRY(arena_copy(&manifest->strings, table_text(row, columns[MEMBER]), &entry->file));
	return arena_copy(&manifest->strings, table_text(row, columns[SEGMENTS]), &entry->segments);
}

struct error *manifest_read(struct manifest *manifest, const char *path)
{
	static const char *const names[] = { "object", "build_id", "origin",
					     "status", "file",     "segments" };
	manifest->entries = DICT_OF(struct manifest_entry);
	const char *const paths[] = { path, NULL };
	AUTO(table_reader) *reader = NULL;
	TRY(table_reader_open(paths, &(const struct table_options){ 0 }, &reader));
	struct manifest_reading reading = { .manifest = manifest };
	for (size_t i = 0; i < COLUMN_COUNT; i++)
		TRY(table_require(table_reader_header(reader), names[i], &reading.columns[i]));
	return table_reader_each(reader, add_entry, &reading);
}

const struct manifest_entry *manifest_find(const struct manifest *manifest,
					   const struct identity *identity)
{
	CLEANUP(buffer_deinit) struct buffer key = { 0 };
	put_key(identity, &key);
	const uint32_t number = dict_find(&manifest->entries, buffer_span(&key));
	return number == DICT_ABSENT ? NULL : dict_value(&manifest->entries, number);
}

void manifest_put_row(const struct identity *identity, const struct manifest_entry *entry,
		      struct buffer *out)
{
	table_put_text(out, identity->path);
	table_put_text(out, identity->build_id);
	table_put_text(out, identity->origin);
	table_put_field(out, status_name(entry->status));
	table_put_text(out, entry->file);
	table_put_field(out, entry->segments);
	table_end_row(out);
}

void segment_put(uint64_t offset, uint64_t size, uint64_t address, struct buffer *segments)
{
	buffer_put_string(segments, segments->size ? "," : "");
	buffer_put_hex(segments, offset);
	buffer_put_byte(segments, ':');
	buffer_put_hex(segments, size);
	buffer_put_byte(segments, ':');
	buffer_put_hex(segments, address);
}

bool segments_address_of_offset(struct span segments, uint64_t offset, uint64_t *address)
{
	while (segments.size) {
		struct span segment = span_cut(&segments, ',');
		uint64_t start, size, loaded_at;
		if (parse_hex(span_cut(&segment, ':'), &start) &&
		    parse_hex(span_cut(&segment, ':'), &size) && parse_hex(segment, &loaded_at) &&
		    offset - start < size) {
			*address = loaded_at + (offset - start);
			return true;
		}
	}
	return false;
}
