// Finds the kallsyms tables in a stripped image. The layout is chosen from the bytes, never from
// the kernel's version, since stable releases took some layouts over.
#pragma once

#include "base/error.h"
#include "kernel/placement.h"

// Leaves `tables->count` 0 if there are none. Tables that do not check out are an error.
struct error *kallsyms_search(struct span image, const struct kallsyms_hints *hints,
			      struct kallsyms_tables *tables);
