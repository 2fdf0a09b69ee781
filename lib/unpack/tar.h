// Unpacks a tar that cannot be trusted, in any compression.
#pragma once

#include "base/budget.h"

// One budget serves all the tars of an archive, nested ones included.
// Makes `directory`, whole or not at all, with only files, folders and links in it. Changes the
// working directory while it runs.
struct error *tar_unpack(const char *path, const char *directory, struct unpack_budget *budget);
