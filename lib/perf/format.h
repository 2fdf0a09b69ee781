// The numbers of the perf.data format. They are spelled out, not taken from the host's
// linux/perf_event.h, because captures are often newer than the machine that reads them.
#pragma once

#include <stdint.h>

#include "base/span.h"

enum record_type {
	RECORD_END_OF_STREAM = 0, // ours: no record has this type
	RECORD_MMAP = 1,
	RECORD_LOST = 2,
	RECORD_COMM = 3,
	RECORD_EXIT = 4,
	RECORD_FORK = 7,
	RECORD_SAMPLE = 9,
	RECORD_MMAP2 = 10,
	RECORD_LOST_SAMPLES = 13,
	RECORD_KSYMBOL = 17,
	RECORD_CALLCHAIN_DEFERRED = 22,
	// From here on they come from perf, not the kernel, and carry no time.
	RECORD_HEADER_ATTR = 64,
	RECORD_HEADER_EVENT_TYPE = 65,
	RECORD_HEADER_TRACING_DATA = 66,
	RECORD_HEADER_BUILD_ID = 67,
	RECORD_FINISHED_ROUND = 68,
	RECORD_AUXTRACE = 71,
	RECORD_EVENT_UPDATE = 78,
	RECORD_HEADER_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
};

enum { RECORD_HEADER_SIZE = 8 };

// A record's `misc`. What the high bits mean depends on its type.
enum {
	MISC_MODE_MASK = 7,
	MISC_MMAP_DATA = 1 << 13,
	MISC_COMM_EXEC = 1 << 13,
	MISC_FORK_EXEC = 1 << 13,
	MISC_MMAP_BUILD_ID = 1 << 14,
	MISC_BUILD_ID_SIZE = 1 << 15,
};

enum cpu_mode {
	MODE_UNKNOWN,
	MODE_KERNEL,
	MODE_USER,
	MODE_HYPERVISOR,
	MODE_GUEST_KERNEL,
	MODE_GUEST_USER,
};

enum sample_field {
	SAMPLE_IP = 1 << 0,
	SAMPLE_TID = 1 << 1,
	SAMPLE_TIME = 1 << 2,
	SAMPLE_ADDR = 1 << 3,
	SAMPLE_READ = 1 << 4,
	SAMPLE_CALLCHAIN = 1 << 5,
	SAMPLE_ID = 1 << 6,
	SAMPLE_CPU = 1 << 7,
	SAMPLE_PERIOD = 1 << 8,
	SAMPLE_STREAM_ID = 1 << 9,
	SAMPLE_RAW = 1 << 10,
	SAMPLE_BRANCH_STACK = 1 << 11,
	SAMPLE_REGS_USER = 1 << 12,
	SAMPLE_STACK_USER = 1 << 13,
	SAMPLE_IDENTIFIER = 1 << 16,
	// The known fields not named here all come after the user stack.
	SAMPLE_KNOWN = (1 << 25) - 1,
};

enum read_field {
	READ_TIME_ENABLED = 1 << 0,
	READ_TIME_RUNNING = 1 << 1,
	READ_ID = 1 << 2,
	READ_GROUP = 1 << 3,
	READ_LOST = 1 << 4,
	READ_KNOWN = (1 << 5) - 1,
};

enum { BRANCH_HW_INDEX = 1 << 17, BRANCH_COUNTERS = 1 << 19, BRANCH_KNOWN = (1 << 20) - 1 };

enum feature {
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_OSRELEASE = 4,
	FEATURE_ARCH = 6,
	FEATURE_EVENT_DESC = 12,
	FEATURE_DIR_FORMAT = 24,
};

// Call chain entries that, read as signed, say whose addresses follow.
enum chain_context {
	CONTEXT_HYPERVISOR = -32,
	CONTEXT_KERNEL = -128,
	CONTEXT_USER = -512,
	CONTEXT_USER_DEFERRED = -640,
	CONTEXT_GUEST_KERNEL = -2176,
	CONTEXT_GUEST_USER = -2560,
	CONTEXT_LOWEST = -4095,
};

// The process of the kernel's own mappings, and of samples from a task that is already gone.
#define NO_TASK UINT32_MAX

struct perf_record {
	uint32_t type;
	uint16_t misc;
	struct span body;
	uint64_t offset; // in its file; of the compressed record, if it came out of one
	uint64_t time; // 0 if it has none
	uint32_t event; // which one's layout it has
};

// Names are padded with NULs.
static inline struct span padded_name(struct span bytes)
{
	return span_cut(&bytes, '\0');
}
