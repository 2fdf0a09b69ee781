// Sorts strings by their reversed text, which puts each directly before those that end in it.
#pragma once

#include "base/sort.h"
#include "fold/pool.h"

// An item's value is a string's number. The order of equal strings is not defined.
void tail_sort(const struct pool *pool, struct sort_item *items, size_t count);

// After sorting: false if this string was told from all others before its start was reached, so
// that none ends in it.
bool tail_sort_may_fold(struct sort_item item);
