// A pack's list of its objects. It keeps what only the recording machine could establish: which
// file belongs to a mapping that has no build id.
#pragma once

#include "archive/identity.h"
#include "archive/status.h"
#include "base/dict.h"

#define MANIFEST_NAME "manifest.tsv"
#define MANIFEST_HEADER "object\tbuild_id\torigin\tstatus\tfile\tsegments\n"
#define FORMAT_NAME "sympipe-format"
#define FORMAT_VERSION "1"

struct manifest_entry {
	enum status status;
	struct span file; // within the pack
	// Where `file` is only a symbol table: OFFSET:SIZE:ADDRESS in hex, with commas between.
	struct span segments;
};

struct manifest {
	struct dict entries;
	struct arena strings;
};

struct error *manifest_read(struct manifest *manifest, const char *path);
void manifest_deinit(struct manifest *manifest);
// NULL if it is not listed. An all-zero manifest lists nothing.
const struct manifest_entry *manifest_find(const struct manifest *manifest,
					   const struct identity *identity);
void manifest_put_row(const struct identity *identity, const struct manifest_entry *entry,
		      struct buffer *out);

void segment_put(uint64_t offset, uint64_t size, uint64_t address, struct buffer *segments);
bool segments_address_of_offset(struct span segments, uint64_t offset, uint64_t *address);
