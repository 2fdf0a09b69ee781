// One sample's stack, leaf first.
#pragma once

#include "samples/tree.h"

struct frames {
	struct frame *items;
	size_t count, capacity;
	// It could not be followed to its end.
	bool is_cut;
};

static inline void frames_deinit(struct frames *frames)
{
	free(frames->items);
}

static inline struct error *frames_add(struct frames *frames, struct frame frame)
{
	TRY(GROW(frames->items, frames->capacity, frames->count + 1));
	frames->items[frames->count++] = frame;
	return NULL;
}

// Starts afresh with the sample's own address and what the kernel recorded above it. `cookie` is
// not 0 if the kernel has left the user part for a later record.
struct error *frames_read(struct frames *frames, const struct perf_sample *sample,
			  uint64_t *cookie);
// Adds such a user part.
struct error *frames_read_deferred(struct frames *frames, struct span chain, enum byte_order order);
// Where the user part starts; `count` if there is none.
size_t frames_first_user(const struct frames *frames);
