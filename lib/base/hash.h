// Hashes differ between library versions and must never decide the order of output.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/span.h"

static inline uint64_t hash_span(struct span bytes)
{
	return XXH3_64bits(bytes.data, bytes.size);
}
