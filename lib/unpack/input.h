// A tar in any compression, read to the very end, where the compressor's checksum is.
#pragma once

#include <archive.h>
#include <zlib.h>

#include "base/budget.h"

// Three layers. zlib comes first, because libarchive does not check gzip's CRC; it passes other
// bytes through. The other compressions are undone apart from the tar, which stops at its own end.
struct tar_input {
	gzFile file;
	char *block;
	struct archive *unpacked, *tar;
};

struct error *tar_input_init(struct tar_input *input, const char *path);
void tar_input_deinit(struct tar_input *input);
// Reads what follows the last member.
struct error *tar_input_finish(struct tar_input *input, struct unpack_budget *budget);

void libarchive_free(struct archive **archive);
struct error *libarchive_failure(struct archive *archive);
