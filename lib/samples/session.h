// Replays a capture, and hands over each selected sample with its task and period worked out.
#pragma once

#include "arch.h"
#include "perf/timeline.h"
#include "samples/machine.h"
#include "samples/selection.h"

struct sample {
	struct perf_sample recorded;
	// A sample that reads a group of counters stands for one of each event that has moved.
	uint32_t event;
	uint64_t period;
	uint32_t comm;
	const struct task *process; // NULL if unknown
};

struct session_event {
	bool is_selected;
	struct span name; // escaped
};

struct session {
	struct perf_capture *capture;
	const struct selection *selection;
	const struct sample_sink *sink;
	const struct arch *arch; // NULL if unknown
	struct span arch_name;
	struct code_objects objects;
	struct machine machine;
	// Most samples share the process of the one before.
	struct task *latest_process;
	uint32_t latest_pid;

	struct session_event *events;
	size_t event_count, event_capacity;
	struct arena names;
	struct dict namesakes; // how many events have each name
	struct dict counter_values;
	uint64_t seen, selected, lost_records, lost_samples, trace_bytes;
};

struct sample_sink {
	void *context;
	enum sample_detail detail;
	struct error *(*add)(void *context, struct session *session, const struct sample *sample);
	// Optional. The user part of the call chains that a thread's samples have left for later.
	struct error *(*add_deferred)(void *context, struct session *session, uint64_t cookie,
				      struct span chain);
	// Optional. See timeline_visitor.
	struct error *(*pause)(void *context);
	// Also after damage, for what came before it.
	struct error *(*finish)(void *context, struct session *session);
};

struct error *session_run(const char *path, const struct selection *selection,
			  const struct sample_sink *sink, warning_fn *warn);
// Call before describing an object ahead of `finish`: whether the header's build id is a file's own
// depends on what is mapped later. The first call reads the whole capture.
struct error *session_look_ahead(struct session *session);
