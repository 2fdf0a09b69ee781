// Only unpacking shows whether zstd data is a capture or a tar, and a pipe can be read just once.
#pragma once

#include <stdbool.h>

#include "base/budget.h"

// Saves standard input as it is. A capture becomes the new directory's perf.data; anything else
// takes the place of standard input, and no directory is left.
struct error *save_stdin(const char *directory, struct unpack_budget *budget, bool *is_capture);
