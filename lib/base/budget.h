// How much may be unpacked to disk. A few kilobytes of compressed input can stand for terabytes.
#pragma once

#include <stdint.h>

#include "base/error.h"

struct unpack_budget {
	uint64_t limit, spent; // bytes
	uint64_t members; // of tars
};

// The limit is $SYMPIPE_UNPACK_LIMIT, or 16 GiB.
struct error *unpack_budget_init(struct unpack_budget *budget);
// Call before writing that much.
struct error *unpack_budget_spend(struct unpack_budget *budget, uint64_t bytes);
