// The fields of a sample record. Spans point into the record, and hold words in its byte order.
#pragma once

#include "perf/event.h"

struct perf_sample {
	const struct perf_event *event;
	enum byte_order order;
	enum cpu_mode mode;
	// Those that the event does not record are 0, but NO_TASK for the task.
	uint64_t ip, time, period;
	uint32_t pid, tid, cpu;

	// With SAMPLE_READ: each counter of the group, `counter_size` bytes apart.
	struct span counters;
	size_t counter_size, counter_id_at;

	struct span chain;
	struct span
		user_registers; // one for each bit in the event's mask; empty in a kernel thread
	bool has_64_bit_registers;
	struct span user_stack; // from the stack pointer up
};

// The record has at least the event's fixed fields. The last four members need `with_stack`.
struct error *perf_sample_decode(const struct perf_record *record, const struct perf_event *event,
				 enum byte_order order, bool with_stack,
				 struct perf_sample *sample);
// By perf's number for it. False if it was not recorded.
bool perf_sample_register(const struct perf_sample *sample, uint32_t number, uint64_t *value);
