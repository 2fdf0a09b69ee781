// The records of one file or pipe as they are stored, with compressed ones unpacked.
#pragma once

#include "base/bytes.h"
#include "perf/format.h"
#include "table/stream.h"

struct record_source {
	char *name;
	// Either a pipe, which can be read once, or a range of a file.
	struct stream *pipe;
	int fd;
	uint64_t start;
	uint64_t end; // UINT64_MAX for wherever the data ends
};

struct record_reader;

struct error *record_reader_create(const struct record_source *source, enum byte_order order,
				   struct record_reader **reader);
void record_reader_destroy(struct record_reader *reader);
DEFINE_AUTO(record_reader)

// The body lasts until the next call. An error gives the offset; the caller adds the name.
struct error *record_reader_next(struct record_reader *reader, struct perf_record *record);
