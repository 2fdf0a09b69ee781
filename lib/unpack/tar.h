// Unpacks a tar that cannot be trusted, in any compression.
#pragma once

#include <stdint.h>

#include "base/error.h"

// What is left for all the tars of one archive, nested ones included.
struct unpack_budget {
	uint64_t byte_limit, bytes, members;
};

// Writes only below `directory`, and only files, folders and links. Changes the working directory
// while it runs.
struct error *tar_unpack(const char *path, const char *directory, struct unpack_budget *budget);
