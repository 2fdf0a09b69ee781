// What a capture says about itself. A file has it in its header; a pipe sends it as records.
#pragma once

#include "base/dict.h"
#include "perf/event.h"

struct perf_metadata {
	enum byte_order order;
	struct perf_event *events;
	size_t event_count, event_capacity;
	struct dict event_of_id;
	struct span host, release, machine; // as uname gives them
	struct dict build_ids; // by path
	struct span kernel_build_id;
	struct arena strings;
};

void perf_metadata_init(struct perf_metadata *metadata, enum byte_order order);
void perf_metadata_deinit(struct perf_metadata *metadata);

// `ids` are the words by which records refer to this event.
struct error *perf_metadata_add_event(struct perf_metadata *metadata, struct span attributes,
				      struct span ids);
// The event names of perf before 3.11: a configuration, then a name.
struct error *perf_metadata_add_event_type(struct perf_metadata *metadata, struct span entry);
// These two pass over what they have no use for.
struct error *perf_metadata_add_feature(struct perf_metadata *metadata, uint64_t feature,
					struct span bytes);
struct error *perf_metadata_add_record(struct perf_metadata *metadata,
				       const struct perf_record *record);

// The event's number, or DICT_ABSENT.
uint32_t perf_metadata_event_of_id(const struct perf_metadata *metadata, uint64_t id);
// Raw bytes. Empty if the capture lists none for this path, or several.
struct span perf_metadata_build_id(const struct perf_metadata *metadata, struct span path);
