// The formats that are unpacked a block or a frame at a time, straight into place.
#define ZSTD_STATIC_LINKING_ONLY
#include <lz4.h>
#include <lzo/lzo1x.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/cursor.h"
#include "base/memory.h"
#include "compress/codecs.h"

// In one call the output is the window, which spares a copy and as much memory again.
struct error *unpack_zstd(struct span *input, struct buffer *out)
{
	const size_t size = ZSTD_findFrameCompressedSize(input->data, input->size);
	if (ZSTD_getErrorCode(size) == ZSTD_error_srcSize_wrong)
		return stream_cut_short();
	if (ZSTD_isError(size))
		return error_create("damaged: %s", ZSTD_getErrorName(size));
	// Without a stated size, the bound counts every block as full.
	unsigned long long room = ZSTD_decompressBound(input->data, size);
	const bool is_capped =
		room > UNPACKED_LIMIT &&
		ZSTD_getFrameContentSize(input->data, size) == ZSTD_CONTENTSIZE_UNKNOWN;
	room = MIN(room, is_capped ? UNPACKED_LIMIT : UNPACKED_LIMIT + 1ULL);
	TRY(reserve_output(out, (size_t)room));
	const size_t made = ZSTD_decompress(out->data + out->size, (size_t)room, input->data, size);
	if (is_capped && ZSTD_getErrorCode(made) == ZSTD_error_dstSize_tooSmall)
		return stream_too_large();
	if (ZSTD_isError(made))
		return error_create("damaged: %s", ZSTD_getErrorName(made));
	out->size += made;
	*input = span_skip(*input, size);
	return NULL;
}

// The frame has no end mark, but only its last block is short. A kernel appends the unpacked size.
struct error *unpack_lz4_legacy(struct span *input, struct buffer *out)
{
	enum { BLOCK_SIZE = 8 << 20 };
	const size_t size_before = out->size;
	*input = span_skip(*input, sizeof(LZ4_LEGACY_MAGIC) - 1);
	for (int made = BLOCK_SIZE; made == BLOCK_SIZE; out->size += (size_t)made) {
		const size_t so_far = out->size - size_before;
		if (input->size < sizeof(uint32_t))
			return so_far && !input->size ? NULL : stream_cut_short();
		const uint32_t size = load_u32(input->data, ORDER_LITTLE);
		if (so_far && (size == so_far || !size || span_starts(*input, LZ4_LEGACY_MAGIC)))
			break;
		*input = span_skip(*input, sizeof(size));
		if (size > LZ4_COMPRESSBOUND(BLOCK_SIZE))
			return error_create("damaged: a block of %" PRIu32 " bytes", size);
		if (size > input->size)
			return stream_cut_short();
		TRY(reserve_output(out, BLOCK_SIZE));
		made = LZ4_decompress_safe(input->data, out->data + out->size, (int)size,
					   BLOCK_SIZE);
		if (made < 0)
			return error_create("damaged");
		*input = span_skip(*input, size);
	}
	return NULL;
}

enum lzop_flag {
	LZOP_ADLER_UNPACKED = 0x1,
	LZOP_ADLER_PACKED = 0x2,
	LZOP_EXTRA_FIELD = 0x40,
	LZOP_CRC_UNPACKED = 0x100,
	LZOP_CRC_PACKED = 0x200,
	LZOP_FILTER = 0x800,
};

static struct error *read_lzop_header(struct cursor *cursor, uint32_t *flags)
{
	enum { FIRST_LONG_HEADER = 0x0940 };
	uint16_t version;
	TRY(cursor_skip(cursor, sizeof(LZOP_MAGIC) - 1));
	TRY(cursor_u16(cursor, &version));
	const bool is_long = version >= FIRST_LONG_HEADER;
	TRY(cursor_skip(cursor, is_long ? 6 : 3)); // versions, method and level
	TRY(cursor_u32(cursor, flags));
	if (*flags & (LZOP_FILTER | LZOP_EXTRA_FIELD))
		return error_create(
			"filters and extra fields are not supported; run lzop -d first");
	TRY(cursor_skip(cursor, is_long ? 12 : 8)); // mode and time
	struct span name_size;
	TRY(cursor_bytes(cursor, 1, &name_size));
	return cursor_skip(cursor, (uint8_t)name_size.data[0] + sizeof(uint32_t));
}

static struct error *unpack_lzop_block(struct cursor *cursor, uint32_t flags, uint32_t size,
				       struct buffer *out)
{
	uint32_t packed_size, adler = 0, crc = 0;
	TRY(cursor_u32(cursor, &packed_size));
	if (flags & LZOP_ADLER_UNPACKED)
		TRY(cursor_u32(cursor, &adler));
	if (flags & LZOP_CRC_UNPACKED)
		TRY(cursor_u32(cursor, &crc));
	if (packed_size < size && flags & LZOP_ADLER_PACKED)
		TRY(cursor_skip(cursor, sizeof(adler)));
	if (packed_size < size && flags & LZOP_CRC_PACKED)
		TRY(cursor_skip(cursor, sizeof(crc)));
	struct span packed;
	TRY(cursor_bytes(cursor, packed_size, &packed));
	TRY(reserve_output(out, size));

	lzo_bytep place = (lzo_bytep)out->data + out->size;
	lzo_uint made = size;
	if (packed_size == size)
		memcpy(place, packed.data, size);
	else if (lzo1x_decompress_safe((const lzo_bytep)packed.data, packed.size, place, &made,
				       NULL) != LZO_E_OK)
		made = 0;
	if (made != size || (flags & LZOP_ADLER_UNPACKED && lzo_adler32(1, place, size) != adler) ||
	    (flags & LZOP_CRC_UNPACKED && lzo_crc32(0, place, size) != crc))
		return error_create("damaged before offset %zu", cursor->offset);
	out->size += size;
	return NULL;
}

struct error *unpack_lzop(struct span *input, struct buffer *out)
{
	enum { BLOCK_LIMIT = 64 << 20 };
	if (lzo_init() != LZO_E_OK)
		return error_create("liblzo2 does not match its headers");
	struct cursor cursor = { .bytes = *input, .order = ORDER_BIG };
	uint32_t flags, size;
	TRY(read_lzop_header(&cursor, &flags));
	for (;;) {
		TRY(cursor_u32(&cursor, &size));
		if (!size)
			break;
		if (size > BLOCK_LIMIT)
			return error_create("damaged: a block of %" PRIu32 " bytes", size);
		TRY(unpack_lzop_block(&cursor, flags, size, out));
	}
	*input = span_skip(*input, cursor.offset);
	return NULL;
}
