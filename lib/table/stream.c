#include "table/stream.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>
#include <zstd.h>

#include "base/bytes.h"
#include "base/file.h"

enum { MAGIC_SIZE = 4, PACKED_SIZE = 1 << 17 };

struct stream {
	int fd, stop_fd;
	bool recognised, ended;
	ZSTD_DStream *zstd; // NULL for plain input
	bool inside_frame;
	ZSTD_inBuffer unread;
	char *packed;
};

struct error *stream_create(const char *path, int stop_fd, struct stream **stream)
{
	AUTO(stream) *created = NULL;
	TRY(ALLOCATE(created, 1));
	created->stop_fd = stop_fd;
	TRY(file_open(path, &created->fd));
	TRY(ALLOCATE_UNSET(created->packed, PACKED_SIZE));
	created->unread.src = created->packed;
	file_widen_pipe(created->fd);
	*stream = TAKE(created);
	return NULL;
}

void stream_destroy(struct stream *stream)
{
	close_indirect(&stream->fd);
	ZSTD_freeDStream(stream->zstd);
	free(stream->packed);
	free(stream);
}

static struct error *read_raw(struct stream *stream, char *place, size_t size, size_t *got)
{
	// A terminal tells of its end only once.
	*got = 0;
	if (stream->ended)
		return NULL;
	struct pollfd waits[] = { { stream->fd, POLLIN, 0 }, { stream->stop_fd, POLLIN, 0 } };
	if (TEMP_FAILURE_RETRY(poll(waits, COUNT_OF(waits), -1)) < 0)
		return error_errno("cannot wait for input");
	if (waits[1].revents)
		return error_create("interrupted");
	TRY(file_read_some(stream->fd, place, size, got));
	stream->ended = !*got;
	return NULL;
}

bool stream_starts_compressed(struct span head)
{
	const uint32_t magic = head.size < MAGIC_SIZE ? 0 : load_u32(head.data, ORDER_LITTLE);
	return magic == ZSTD_MAGICNUMBER ||
	       (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

// Neither magic holds a newline, so a short first line need not wait for a fourth byte.
static struct error *recognise(struct stream *stream)
{
	size_t *size = &stream->unread.size;
	for (size_t got = 1; got && *size < MAGIC_SIZE && !memchr(stream->packed, '\n', *size);
	     *size += got)
		TRY(read_raw(stream, stream->packed + *size, PACKED_SIZE - *size, &got));
	stream->recognised = true;

	if (!stream_starts_compressed((struct span){ stream->packed, *size }))
		return NULL;
	stream->zstd = ZSTD_createDStream();
	return stream->zstd ? NULL : error_no_memory();
}

static struct error *read_zstd(struct stream *stream, ZSTD_outBuffer *out)
{
	ZSTD_inBuffer *unread = &stream->unread;
	for (;;) {
		if (unread->pos < unread->size || stream->inside_frame) {
			const size_t wanted = ZSTD_decompressStream(stream->zstd, out, unread);
			if (ZSTD_isError(wanted))
				return error_create("damaged zstd data: %s",
						    ZSTD_getErrorName(wanted));
			stream->inside_frame = wanted != 0;
		}
		if (out->pos)
			return NULL;
		if (unread->pos < unread->size)
			continue;
		unread->pos = unread->size = 0;
		TRY(read_raw(stream, stream->packed, PACKED_SIZE, &unread->size));
		if (!unread->size)
			return stream->inside_frame ? error_create("the zstd data is cut short") :
						      NULL;
	}
}

struct error *stream_read(struct stream *stream, char *place, size_t size, size_t *got)
{
	if (!stream->recognised)
		TRY(recognise(stream));
	if (stream->zstd) {
		ZSTD_outBuffer out = { place, size, 0 };
		TRY(read_zstd(stream, &out));
		*got = out.pos;
		return NULL;
	}
	if (stream->unread.pos == stream->unread.size)
		return read_raw(stream, place, size, got);
	*got = MIN(size, stream->unread.size - stream->unread.pos);
	memcpy(place, stream->packed + stream->unread.pos, *got);
	stream->unread.pos += *got;
	return NULL;
}

bool stream_is_compressed(const struct stream *stream)
{
	return stream->zstd;
}
