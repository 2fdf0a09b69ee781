#include "compress/sized.h"

#include <libdeflate.h>
#include <zstd.h>

bool sized_stream_is_plausible(const struct sized_stream *stream)
{
	// At best, deflate has 258 bytes for two bits, and zstd a block of 128 KiB for four bytes.
	const uint64_t best_ratio = stream->kind == SIZED_ZLIB ? 1032 : 32768;
	return stream->size / best_ratio <= stream->bytes.size && stream->size <= PTRDIFF_MAX;
}

struct error *sized_stream_unpack(const struct sized_stream *stream, char *place)
{
	const struct span bytes = stream->bytes;
	const size_t size = (size_t)stream->size;
	if (stream->kind == SIZED_ZSTD)
		return ZSTD_decompress(place, size, bytes.data, bytes.size) == size ?
			       NULL :
			       error_create("damaged zstd data");
	// Given the whole stream and its size, libdeflate is more than twice as fast as zlib.
	struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
	if (!decompressor)
		return error_no_memory();
	const enum libdeflate_result result =
		libdeflate_zlib_decompress(decompressor, bytes.data, bytes.size, place, size, NULL);
	libdeflate_free_decompressor(decompressor);
	return result == LIBDEFLATE_SUCCESS ? NULL : error_create("damaged zlib data");
}
