// What was counted, and how its samples are laid out.
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"
#include "perf/format.h"

// In place of the offset of a field that samples do not have.
#define NO_FIELD UINT32_MAX

struct perf_event {
	struct span name; // empty until the capture gives one
	uint32_t type;
	uint64_t config;
	uint64_t period; // of a sample that has none of its own
	uint64_t sample_fields, read_fields, branch_fields, user_registers;
	bool inherits, excludes_user, excludes_kernel, marks_all_records;

	// The fields that start a sample are words at fixed offsets.
	uint32_t ip_at, task_at, time_at, id_at, cpu_at, period_at, fixed_size;
	// Other records end in some of them. These count back from the end.
	uint32_t time_from_end, id_from_end;
};

// From a perf_event_attr of any version. A sample layout that we cannot walk is an error.
struct error *perf_event_init(struct perf_event *event, struct span attributes,
			      enum byte_order order);
// Its own name or, where the capture gives none, what perf calls such an event.
void perf_event_put_name(const struct perf_event *event, struct buffer *out);
