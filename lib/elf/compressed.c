#include "elf/compressed.h"

#include "base/cursor.h"

// Older <elf.h> lack ELFCOMPRESS_ZSTD.
enum { COMPRESS_ZSTD = 2 };

// The type, then in words of the file's class: the size and the alignment.
static struct error *read_header(const struct elf_file *file, struct cursor *cursor,
				 struct sized_stream *stream)
{
	const size_t width = elf_word_size(file);
	struct span header;
	TRY(cursor_bytes(cursor, 3 * width, &header));
	const uint32_t type = load_u32(header.data, file->target.order);
	if (type != ELFCOMPRESS_ZLIB && type != COMPRESS_ZSTD)
		return error_create("unknown compression %" PRIu32
				    "; try objcopy --decompress-debug-sections",
				    type);
	stream->kind = type == COMPRESS_ZSTD ? SIZED_ZSTD : SIZED_ZLIB;
	stream->size = load_word(header.data + width, width, file->target.order);
	return NULL;
}

static struct error *read_gnu_header(struct cursor *cursor, struct sized_stream *stream)
{
	stream->kind = SIZED_ZLIB;
	TRY(cursor_skip(cursor, strlen("ZLIB")));
	return cursor_u64(cursor, &stream->size);
}

struct error *elf_section_stream(const struct elf_file *file, const struct elf_section *section,
				 struct sized_stream *stream)
{
	struct cursor cursor = { .bytes = section->bytes, .order = ORDER_BIG };
	TRY(section->header.sh_flags & SHF_COMPRESSED ? read_header(file, &cursor, stream) :
							read_gnu_header(&cursor, stream));
	stream->bytes = span_skip(cursor.bytes, cursor.offset);
	if (!sized_stream_is_plausible(stream))
		return error_create("damaged: %zu bytes cannot unpack to %" PRIu64,
				    stream->bytes.size, stream->size);
	return NULL;
}
