// Each library behind one signature: see struct compression.
#pragma once

#include "compress/decompress.h"

#define LZ4_LEGACY_MAGIC "\x02\x21\x4c\x18"
#define LZOP_MAGIC "\x89LZO\0\r\n\x1a\n"

// Makes room for at least `size` more bytes, within the limit.
struct error *reserve_output(struct buffer *out, size_t size);
struct error *stream_too_large(void) MAKES_ERROR;
struct error *stream_cut_short(void) MAKES_ERROR;

struct error *unpack_gzip(struct span *input, struct buffer *out);
struct error *unpack_bzip2(struct span *input, struct buffer *out);
struct error *unpack_xz(struct span *input, struct buffer *out);
struct error *unpack_lzma(struct span *input, struct buffer *out);
struct error *unpack_zstd(struct span *input, struct buffer *out);
struct error *unpack_lz4_frame(struct span *input, struct buffer *out);
struct error *unpack_lz4_legacy(struct span *input, struct buffer *out);
struct error *unpack_lzop(struct span *input, struct buffer *out);
