// An opened capture in any of its shapes: a file, a pipe, or a directory of files.
#pragma once

#include <sys/stat.h>

#include "perf/metadata.h"
#include "perf/records.h"

struct perf_capture {
	struct perf_metadata metadata;
	// The first holds the header; the others are those of `perf record --threads`.
	struct record_source *sources;
	size_t source_count, source_capacity;
	// What is wrong with the header, when that does not keep the records from being read.
	struct error *damage;
	// Of the file that the user named; no time is set for a pipe.
	struct statx status;
};

struct error *perf_capture_open(const char *path, struct perf_capture **capture);
void perf_capture_destroy(struct perf_capture *capture);
DEFINE_AUTO(perf_capture)

// Whether these first bytes of a file are a capture's.
bool perf_is_capture(struct span head);
