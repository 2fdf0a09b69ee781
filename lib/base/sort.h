// Sorting by an integer, in linear time.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct sort_item {
	uint64_t key;
	uint64_t value;
};

// Ascending by key. Equal keys keep their order.
struct error *sort_by_key(struct sort_item *items, size_t count);
