// Formats the selected symbols.
#pragma once

#include "base/ordered.h"
#include "extract/listing.h"

// Rows get an `object` field unless that is NULL.
struct error *put_listing(const struct listing *listing, const char *object,
			  struct ordered_output *output);
// To standard output, on several threads.
struct error *write_listing(const struct listing *listing);
