#include "unpack/writer.h"

#include "unpack/input.h"

// Writes that are large and aligned get large pages of the page cache. Those are about twice as
// quick to fill, map and remove as what archive_read_extract() gives.
enum { WRITE_SIZE = 1 << 18 };

struct error *member_writer_init(struct member_writer *writer)
{
	*writer = (struct member_writer){ .disk = archive_write_disk_new() };
	if (!writer->disk)
		return error_no_memory();
	archive_write_disk_set_options(writer->disk, ARCHIVE_EXTRACT_SECURE_NOABSOLUTEPATHS |
							     ARCHIVE_EXTRACT_SECURE_NODOTDOT |
							     ARCHIVE_EXTRACT_SECURE_SYMLINKS |
							     ARCHIVE_EXTRACT_TIME);
	return NULL;
}

void member_writer_deinit(struct member_writer *writer)
{
	libarchive_free(&writer->disk);
	buffer_deinit(&writer->pending);
}

static struct error *write_pending(struct member_writer *writer)
{
	TRY(buffer_check(&writer->pending));
	const struct span bytes = buffer_span(&writer->pending);
	writer->pending.size = 0;
	if (bytes.size &&
	    archive_write_data_block(writer->disk, bytes.data, bytes.size,
				     writer->end - (la_int64_t)bytes.size) < ARCHIVE_OK)
		return libarchive_failure(writer->disk);
	return NULL;
}

static struct error *copy_data(struct archive *in, struct member_writer *writer)
{
	for (;;) {
		const void *block;
		struct span bytes;
		la_int64_t offset;
		const int outcome = archive_read_data_block(in, &block, &bytes.size, &offset);
		if (outcome != ARCHIVE_OK)
			return outcome == ARCHIVE_EOF ? write_pending(writer) :
							libarchive_failure(in);
		// A sparse member has holes.
		if (offset != writer->end)
			TRY(write_pending(writer));
		writer->end = offset;
		for (bytes.data = block; bytes.size;) {
			const struct span piece =
				span_head(bytes, (size_t)(WRITE_SIZE - writer->end % WRITE_SIZE));
			buffer_put(&writer->pending, piece);
			writer->end += (la_int64_t)piece.size;
			bytes = span_skip(bytes, piece.size);
			if (writer->end % WRITE_SIZE == 0)
				TRY(write_pending(writer));
		}
	}
}

struct error *member_writer_put(struct member_writer *writer, struct archive *in,
				struct archive_entry *entry)
{
	if (archive_write_header(writer->disk, entry) != ARCHIVE_OK)
		return libarchive_failure(writer->disk);
	if (archive_entry_size(entry) > 0)
		TRY(copy_data(in, writer));
	if (archive_write_finish_entry(writer->disk) != ARCHIVE_OK)
		return libarchive_failure(writer->disk);
	return NULL;
}
