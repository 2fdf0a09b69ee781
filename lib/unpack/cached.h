// `perf archive` copies from perf's cache, so where it was run its slow tar holds nothing new.
#pragma once

#include <stdbool.h>

// Whether the cache has the right file for every build id in this capture's header.
bool is_all_in_cache(const char *capture_path);
