// Records held back until nothing earlier can arrive. An all-zero queue is empty.
#pragma once

#include "base/buffer.h"
#include "base/sort.h"
#include "perf/format.h"

struct record_queue {
	struct buffer records, spare;
	struct sort_item *items; // a time, and an offset in `records`
	size_t count, capacity;
	size_t size_after_release;
};

// `source` is the number of the file that the record came from.
typedef struct error *record_fn(void *context, const struct perf_record *record, uint32_t source);

void record_queue_deinit(struct record_queue *queue);
struct error *record_queue_add(struct record_queue *queue, const struct perf_record *record,
			       uint32_t source);
// Releasing sorts and moves what stays, so doing it before the queue has grown is quadratic.
bool record_queue_is_worth_releasing(const struct record_queue *queue);
// Hands over, by time and then by arrival, the records up to and including `latest`.
struct error *record_queue_release(struct record_queue *queue, uint64_t latest, record_fn *visit,
				   void *context);
