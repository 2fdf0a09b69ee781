// Unpacks a tar that cannot be trusted, in any compression.
#pragma once

#include <stdint.h>

#include "base/error.h"

// What is left for all the tars of one archive, nested ones included.
struct unpack_budget {
	uint64_t byte_limit, bytes, members;
};

// Makes `directory`, whole or not at all, with only files, folders and links in it. Changes the
// working directory while it runs. Standard input ("-") that is no tar becomes its perf.data.
struct error *tar_unpack(const char *path, const char *directory, struct unpack_budget *budget);
