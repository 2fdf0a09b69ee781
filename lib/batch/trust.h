// Whether a finished report can be taken at face value.
#pragma once

#include "base/buffer.h"
#include "report/folder.h"

// Counts of samples, over all events.
struct trust {
	uint64_t samples, idle, unverified;
	// Of those that are not idle.
	uint64_t named, without_object;
	struct buffer first_event; // escaped
};

struct error *trust_init(struct trust *trust, const struct report_folder *report);
void trust_deinit(struct trust *trust);

// Adds each reason for doubt to `reasons`.
struct error *trust_doubts(const struct trust *trust, const struct report_folder *report,
			   struct buffer *reasons);
// Adds the text, after a semicolon if it is not the first.
void reasons_add(struct buffer *reasons, struct span text);
