// A dict's entries in an order that does not depend on that of their arrival.
#pragma once

#include "base/dict.h"

// The entries' numbers, bytewise by key. The caller frees them.
struct error *dict_sorted_entries(const struct dict *dict, uint32_t **entries);
