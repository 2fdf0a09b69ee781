// A capture's records in time order. Each CPU's buffer is stored in turn, so a sample can stand
// before the mapping that it needs. Memory follows that disorder, not the capture's length.
#pragma once

#include "perf/capture.h"

enum sample_detail { SAMPLES_SKIPPED, SAMPLES_FLAT, SAMPLES_WITH_STACKS };

struct timeline_visitor {
	void *context;
	enum sample_detail detail;
	// Gets every record that is not about the capture itself. An error gains the file and
	// offset.
	struct error *(*visit)(void *context, const struct perf_record *record);
	// Optional. All that can be handed over for now has been, and more may be long in coming.
	struct error *(*pause)(void *context);
};

// Every whole record before any damage is visited; then the damage is the error.
struct error *perf_timeline_run(struct perf_capture *capture,
				const struct timeline_visitor *visitor);
