// The header of a capture that was written as a file.
#pragma once

#include "perf/capture.h"

enum { PERF_PIPE_HEADER_SIZE = 16 };

// Fills in the metadata and the first source's range. `has_parts`: records are in other files too.
struct error *perf_header_read(struct perf_capture *capture, bool *has_parts);
