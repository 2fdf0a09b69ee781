// Finds a program's executable parts, and the mapping symbols within them.
#pragma once

#include "annotate/program.h"

// The program's table must still hold its mapping symbols.
struct error *regions_init(struct program *program);
void regions_deinit(struct program *program);

// The first item whose key is at least `key`, or `run.count`.
size_t item_run_search(struct item_run run, uint64_t key);
