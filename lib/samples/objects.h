// The distinct pieces of code that a capture's processes and kernel had mapped.
#pragma once

#include "archive/identity.h"
#include "base/dict.h"
#include "perf/capture.h"

// As a mapping's record has it.
struct object_record {
	enum code_kind kind;
	struct span path, anchor;
	struct span build_id; // raw
	struct file_key file;
	uint64_t extent; // of the kernel, from its anchor; 0 if unknown
};

struct code_object {
	struct object_record recorded;
	uint32_t number; // from 0, in order of arrival
	// Its entry among the paths: which file was the last to be mapped under this one's.
	uint32_t path_entry;
	uint64_t first_mapped; // 0 if before the recording began

	bool is_announced, is_described;
	struct identity identity;
	// Escaped: `object build_id`, and `anchor origin extent`.
	struct span leading_fields, trailing_fields;
};

struct code_objects {
	const struct perf_capture *capture;
	struct dict by_record, latest_by_path;
	// The whole capture has been seen once, so it is known which files were replaced.
	bool is_complete;
	uint64_t first_sample_time;
	struct span mapped_kernel_id; // with --buildid-mmap, the header has none
	struct arena memory;
	struct buffer scratch;
};

void code_objects_init(struct code_objects *objects, const struct perf_capture *capture);
void code_objects_deinit(struct code_objects *objects);

// `time` is 0 for what was mapped before the recording began.
struct error *code_objects_add(struct code_objects *objects, const struct object_record *record,
			       uint64_t time, struct code_object **object);
// Fills in the identity and fields. As late as possible: a pipe sends build ids along the way.
struct error *code_objects_describe(struct code_objects *objects, struct code_object *object);
