#include "compress/decompress.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "base/pages.h"
#include "compress/codecs.h"

#define MAGIC(bytes)                     \
	{                                \
		bytes, sizeof(bytes) - 1 \
	}

static const struct compression compressions[] = {
	{ "gzip", MAGIC("\x1f\x8b\x08"), unpack_gzip },
	{ "xz",
	  MAGIC("\xfd"
		"7zXZ\0"),
	  unpack_xz },
	{ "zstd", MAGIC("\x28\xb5\x2f\xfd"), unpack_zstd },
	{ "bzip2", MAGIC("BZh"), unpack_bzip2 },
	{ "lz4", MAGIC(LZ4_LEGACY_MAGIC), unpack_lz4_legacy },
	{ "lz4", MAGIC("\x04\x22\x4d\x18"), unpack_lz4_frame },
	{ "lzo", MAGIC(LZOP_MAGIC), unpack_lzop },
	// Not a magic number, but the parameters that every kernel's build uses.
	{ "lzma", MAGIC("\x5d\0\0"), unpack_lzma },
	{ "lzma", MAGIC("\x6d\0\0"), unpack_lzma },
};

// The short magic numbers turn up by chance, in code and in text.
static bool is_plausible(const struct compression *compression, struct span bytes)
{
	if (compression->unpack == unpack_bzip2)
		return span_starts(span_skip(bytes, 4), "1AY&SY") ||
		       span_starts(span_skip(bytes, 4), "\x17rE8P");
	if (compression->unpack != unpack_lzma)
		return true;
	// The dictionary's size, the unpacked size or -1, and the range coder's first byte.
	if (bytes.size < 14 || !load_u32(bytes.data + 1, ORDER_LITTLE) || bytes.data[13])
		return false;
	const uint64_t size = load_u64(bytes.data + 5, ORDER_LITTLE);
	return size == UINT64_MAX || (size && size <= UNPACKED_LIMIT);
}

// zstd and lz4 share these frames, which hold no data.
static struct span skip_skippable_frames(struct span bytes)
{
	enum { HEADER_SIZE = 8, FIRST_MAGIC = 0x184d2a50, MAGIC_COUNT = 16 };
	while (bytes.size >= HEADER_SIZE &&
	       load_u32(bytes.data, ORDER_LITTLE) - FIRST_MAGIC < MAGIC_COUNT) {
		const size_t size = load_u32(bytes.data + 4, ORDER_LITTLE);
		if (size > bytes.size - HEADER_SIZE)
			break;
		bytes = span_skip(bytes, HEADER_SIZE + size);
	}
	return bytes;
}

const struct compression *compression_of(struct span bytes)
{
	bytes = skip_skippable_frames(bytes);
	for (size_t i = 0; i < COUNT_OF(compressions); i++) {
		const struct compression *compression = &compressions[i];
		if (span_equal(span_head(bytes, compression->magic.size), compression->magic) &&
		    is_plausible(compression, bytes))
			return compression;
	}
	return NULL;
}

const struct compression *compression_search(struct span *bytes)
{
	bool starts_magic[UINT16_MAX + 1] = { 0 };
	for (size_t i = 0; i < COUNT_OF(compressions); i++)
		starts_magic[load_u16(compressions[i].magic.data, ORDER_LITTLE)] = true;
	for (size_t i = 0; i + 1 < bytes->size; i++) {
		if (!starts_magic[load_u16(bytes->data + i, ORDER_LITTLE)])
			continue;
		const struct compression *compression = compression_of(span_skip(*bytes, i));
		if (compression) {
			*bytes = span_skip(*bytes, i);
			return compression;
		}
	}
	return NULL;
}

struct error *reserve_output(struct buffer *out, size_t size)
{
	if (out->size > UNPACKED_LIMIT || size > UNPACKED_LIMIT)
		return stream_too_large();
	const size_t capacity = out->capacity;
	if (buffer_reserve(out, size) && out->capacity != capacity)
		prefer_huge_pages(out->data, out->capacity);
	return buffer_check(out);
}

struct error *stream_too_large(void)
{
	return error_create("it unpacks to more than the limit of %d MiB; unpack it first",
			    UNPACKED_LIMIT >> 20);
}

struct error *stream_cut_short(void)
{
	return error_create("it is cut short; copy the file again");
}

struct error *decompress(const struct compression *compression, struct span *input,
			 struct buffer *out)
{
	*input = skip_skippable_frames(*input);
	for (const struct compression *next = compression;
	     next && strcmp(next->name, compression->name) == 0; next = compression_of(*input)) {
		TRY(error_wrap(next->unpack(input, out), "%s data", next->name));
		*input = skip_skippable_frames(*input);
	}
	return NULL;
}
