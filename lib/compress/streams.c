// The libraries that take a stream as it comes.
#define ZLIB_CONST
#include <bzlib.h>
#include <lz4frame.h>
#include <lzma.h>
#include <zlib.h>

#include "base/memory.h"
#include "compress/codecs.h"

enum { STEP = 1 << 18, PIECE_LIMIT = 64 << 20, DICTIONARY_LIMIT = 1 << 30 };

// One call of a library. The sizes say what is there before it, and what is left after it.
struct piece {
	const char *input;
	char *output;
	size_t input_size, output_size;
	bool ends_stream;
};

typedef struct error *step_fn(void *state, struct piece *piece);

static struct error *pump(step_fn *step, void *state, struct span *input, struct buffer *out)
{
	for (;;) {
		TRY(reserve_output(out, STEP));
		const size_t offered = MIN(input->size, (size_t)PIECE_LIMIT);
		const size_t room = MIN(out->capacity - out->size, (size_t)PIECE_LIMIT);
		struct piece piece = { input->data, out->data + out->size, offered, room, false };
		TRY(step(state, &piece));
		*input = span_skip(*input, offered - piece.input_size);
		out->size += room - piece.output_size;
		if (piece.ends_stream)
			return NULL;
		if (piece.input_size == offered && piece.output_size == room)
			return stream_cut_short();
	}
}

static struct error *step_gzip(void *state, struct piece *piece)
{
	z_stream *stream = state;
	stream->next_in = (const Bytef *)piece->input;
	stream->avail_in = (uInt)piece->input_size;
	stream->next_out = (Bytef *)piece->output;
	stream->avail_out = (uInt)piece->output_size;
	const int status = inflate(stream, Z_NO_FLUSH);
	piece->input_size = stream->avail_in;
	piece->output_size = stream->avail_out;
	piece->ends_stream = status == Z_STREAM_END;
	if (status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR)
		return NULL;
	return error_create("damaged: %s", stream->msg ? stream->msg : zError(status));
}

struct error *unpack_gzip(struct span *input, struct buffer *out)
{
	enum { GZIP_HEADER = 16 };
	CLEANUP(inflateEnd) z_stream stream = { 0 };
	if (inflateInit2(&stream, GZIP_HEADER + MAX_WBITS) != Z_OK)
		return error_no_memory();
	return pump(step_gzip, &stream, input, out);
}

static struct error *step_bzip2(void *state, struct piece *piece)
{
	bz_stream *stream = state;
	stream->next_in = (char *)piece->input;
	stream->avail_in = (uint32_t)piece->input_size;
	stream->next_out = piece->output;
	stream->avail_out = (uint32_t)piece->output_size;
	const int status = BZ2_bzDecompress(stream);
	piece->input_size = stream->avail_in;
	piece->output_size = stream->avail_out;
	piece->ends_stream = status == BZ_STREAM_END;
	if (status == BZ_OK || status == BZ_STREAM_END)
		return NULL;
	return status == BZ_MEM_ERROR ? error_no_memory() : error_create("damaged");
}

struct error *unpack_bzip2(struct span *input, struct buffer *out)
{
	CLEANUP(BZ2_bzDecompressEnd) bz_stream stream = { 0 };
	if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK)
		return error_no_memory();
	return pump(step_bzip2, &stream, input, out);
}

static struct error *step_lzma(void *state, struct piece *piece)
{
	lzma_stream *stream = state;
	stream->next_in = (const uint8_t *)piece->input;
	stream->avail_in = piece->input_size;
	stream->next_out = (uint8_t *)piece->output;
	stream->avail_out = piece->output_size;
	const lzma_ret status = lzma_code(stream, LZMA_RUN);
	piece->input_size = stream->avail_in;
	piece->output_size = stream->avail_out;
	piece->ends_stream = status == LZMA_STREAM_END;
	switch (status) {
	case LZMA_OK:
	case LZMA_STREAM_END:
	case LZMA_BUF_ERROR:
		return NULL;
	case LZMA_MEM_ERROR:
		return error_no_memory();
	case LZMA_MEMLIMIT_ERROR:
		return error_create("its dictionary is over the limit of 1 GiB");
	case LZMA_OPTIONS_ERROR:
		return error_create("it needs a filter that liblzma %s lacks",
				    lzma_version_string());
	default:
		return error_create("damaged");
	}
}

struct error *unpack_xz(struct span *input, struct buffer *out)
{
	CLEANUP(lzma_end) lzma_stream stream = LZMA_STREAM_INIT;
	if (lzma_stream_decoder(&stream, DICTIONARY_LIMIT, 0) != LZMA_OK)
		return error_no_memory();
	TRY(pump(step_lzma, &stream, input, out));
	// The format allows padding between streams.
	const struct span padding = SPAN("\0\0\0\0");
	while (span_equal(span_head(*input, padding.size), padding))
		*input = span_skip(*input, padding.size);
	return NULL;
}

struct error *unpack_lzma(struct span *input, struct buffer *out)
{
	CLEANUP(lzma_end) lzma_stream stream = LZMA_STREAM_INIT;
	if (lzma_alone_decoder(&stream, DICTIONARY_LIMIT) != LZMA_OK)
		return error_no_memory();
	return pump(step_lzma, &stream, input, out);
}

static struct error *step_lz4(void *state, struct piece *piece)
{
	size_t taken = piece->input_size, made = piece->output_size;
	const size_t status =
		LZ4F_decompress(state, piece->output, &made, piece->input, &taken, NULL);
	if (LZ4F_isError(status))
		return error_create("damaged: %s", LZ4F_getErrorName(status));
	piece->input_size -= taken;
	piece->output_size -= made;
	piece->ends_stream = status == 0;
	return NULL;
}

struct error *unpack_lz4_frame(struct span *input, struct buffer *out)
{
	LZ4F_dctx *context;
	if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)))
		return error_no_memory();
	struct error *err = pump(step_lz4, context, input, out);
	LZ4F_freeDecompressionContext(context);
	return err;
}
