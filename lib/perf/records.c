#include "perf/records.h"

#include <errno.h>
#include <unistd.h>
#include <zstd.h>

#include "base/cursor.h"

// Twice the largest record, and small enough to stay in cache.
enum { WINDOW_SIZE = 1 << 17 };

struct window {
	size_t start, end;
	char data[WINDOW_SIZE];
};

struct record_reader {
	const struct record_source *source;
	enum byte_order order;
	uint64_t offset; // of the first unread byte in `stored`
	uint64_t trailing; // bytes that follow the latest record without being part of it
	struct window stored;

	// All compressed records of a file make one zstd stream, cut without regard to its records.
	ZSTD_DStream *zstd;
	ZSTD_inBuffer packed;
	uint64_t packed_offset;
	bool may_unpack_more;
	struct window unpacked;
};

struct error *record_reader_create(const struct record_source *source, enum byte_order order,
				   struct record_reader **reader)
{
	TRY(ALLOCATE(*reader, 1));
	(*reader)->source = source;
	(*reader)->order = order;
	(*reader)->offset = source->start;
	return NULL;
}

void record_reader_destroy(struct record_reader *reader)
{
	ZSTD_freeDStream(reader->zstd);
	free(reader);
}

static struct span unread(const struct window *window)
{
	return (struct span){ window->data + window->start, window->end - window->start };
}

static void slide(struct window *window)
{
	const struct span rest = unread(window);
	memmove(window->data, rest.data, rest.size);
	window->start = 0;
	window->end = rest.size;
}

static struct error *read_more(struct record_reader *reader, bool *more)
{
	const struct record_source *source = reader->source;
	struct window *window = &reader->stored;
	slide(window);
	char *place = window->data + window->end;
	const uint64_t position = reader->offset + window->end;
	size_t got = (size_t)MIN(WINDOW_SIZE - window->end, source->end - position);
	if (source->pipe) {
		TRY(stream_read(source->pipe, place, got, &got));
	} else {
		const ssize_t count =
			TEMP_FAILURE_RETRY(pread(source->fd, place, got, (off_t)position));
		if (count < 0)
			return error_errno("offset %" PRIu64, position);
		got = (size_t)count;
	}
	window->end += got;
	*more = got > 0;
	return NULL;
}

static void consume(struct record_reader *reader, size_t size)
{
	reader->stored.start += size;
	reader->offset += size;
}

// Leaves the type at RECORD_END_OF_STREAM unless `bytes` starts with a whole record.
static inline struct error *split_record(struct span bytes, enum byte_order order,
					 struct perf_record *record)
{
	record->type = RECORD_END_OF_STREAM;
	if (bytes.size < RECORD_HEADER_SIZE)
		return NULL;
	const uint32_t type = load_u32(bytes.data, order);
	const size_t size = load_u16(bytes.data + 6, order);
	if (size < RECORD_HEADER_SIZE || type == RECORD_END_OF_STREAM || type > UINT16_MAX)
		return error_create("offset %" PRIu64 ": damaged: no record has type %" PRIu32
				    " and size %zu",
				    record->offset, type, size);
	if (size > bytes.size)
		return NULL;
	record->type = type;
	record->misc = load_u16(bytes.data + 4, order);
	record->body = (struct span){ bytes.data + RECORD_HEADER_SIZE, size - RECORD_HEADER_SIZE };
	return NULL;
}

static struct error *unpack_more(struct record_reader *reader)
{
	struct window *window = &reader->unpacked;
	slide(window);
	ZSTD_outBuffer out = { window->data, WINDOW_SIZE, window->end };
	const size_t outcome = ZSTD_decompressStream(reader->zstd, &out, &reader->packed);
	if (ZSTD_isError(outcome))
		return error_create("offset %" PRIu64 ": damaged compressed record: %s",
				    reader->packed_offset, ZSTD_getErrorName(outcome));
	window->end = out.pos;
	reader->may_unpack_more = reader->packed.pos < reader->packed.size || out.pos == out.size;
	return NULL;
}

static struct error *next_unpacked(struct record_reader *reader, struct perf_record *record)
{
	record->offset = reader->packed_offset;
	for (;;) {
		TRY(split_record(unread(&reader->unpacked), reader->order, record));
		if (record->type != RECORD_END_OF_STREAM)
			reader->unpacked.start += RECORD_HEADER_SIZE + record->body.size;
		if (record->type != RECORD_END_OF_STREAM || !reader->may_unpack_more)
			return NULL;
		TRY(unpack_more(reader));
	}
}

static struct error *begin_unpacking(struct record_reader *reader, const struct perf_record *record)
{
	struct span packed = record->body;
	if (record->type == RECORD_COMPRESSED2) {
		struct cursor cursor = { record->body, 0, reader->order };
		uint64_t size;
		TRY(cursor_u64(&cursor, &size));
		TRY(cursor_bytes(&cursor, size, &packed));
	}
	if (!reader->zstd && !(reader->zstd = ZSTD_createDStream()))
		return error_no_memory();
	reader->packed = (ZSTD_inBuffer){ packed.data, packed.size, 0 };
	reader->packed_offset = record->offset;
	reader->may_unpack_more = true;
	return NULL;
}

static struct error *check_end(const struct record_reader *reader)
{
	const uint64_t end = reader->source->end;
	if (!unread(&reader->stored).size && !unread(&reader->unpacked).size && !reader->trailing &&
	    (end == UINT64_MAX || end == reader->offset))
		return NULL;
	return error_create("offset %" PRIu64
			    ": the capture is cut short; the whole records before "
			    "this were read",
			    reader->offset);
}

static struct error *next_stored(struct record_reader *reader, struct perf_record *record)
{
	static const char console_text[] = "[ perf record: ";
	for (bool more = true; more;) {
		const size_t skipped = (size_t)MIN(reader->trailing, unread(&reader->stored).size);
		consume(reader, skipped);
		reader->trailing -= skipped;

		const struct span bytes = unread(&reader->stored);
		record->offset = reader->offset;
		record->type = RECORD_END_OF_STREAM;
		// `perf record -o - >FILE 2>&1` leaves perf's closing words between the records.
		if (!reader->source->pipe || !span_starts(bytes, "[ perf r")) {
			TRY(split_record(bytes, reader->order, record));
		} else if (span_starts(bytes, console_text) && span_find(bytes, '\n')) {
			reader->trailing =
				span_between(bytes.data, span_find(bytes, '\n')).size + 1;
			continue;
		}
		if (record->type != RECORD_END_OF_STREAM) {
			consume(reader, RECORD_HEADER_SIZE + record->body.size);
			return NULL;
		}
		TRY(read_more(reader, &more));
	}
	return check_end(reader);
}

static uint64_t trailing_size(const struct perf_record *record, enum byte_order order)
{
	if (record->type == RECORD_AUXTRACE && record->body.size >= 8)
		return load_u64(record->body.data, order);
	if (record->type == RECORD_HEADER_TRACING_DATA && record->body.size >= 4)
		return align_up(load_u32(record->body.data, order), 8);
	return 0;
}

struct error *record_reader_next(struct record_reader *reader, struct perf_record *record)
{
	for (;;) {
		if (reader->zstd) {
			TRY(next_unpacked(reader, record));
			if (record->type != RECORD_END_OF_STREAM)
				return NULL;
		}
		TRY(next_stored(reader, record));
		if (record->type != RECORD_COMPRESSED && record->type != RECORD_COMPRESSED2) {
			reader->trailing = trailing_size(record, reader->order);
			return NULL;
		}
		TRY(error_wrap(begin_unpacking(reader, record),
			       "compressed record at offset %" PRIu64, record->offset));
	}
}
