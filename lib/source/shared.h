// dwz moves what several debug files have in common to one file, and names it in each.
#pragma once

#include "source/source.h"

// `shared` is NULL if `file` names none, or none with that build id is found.
struct error *find_shared_file(const struct elf_file *file, const struct source_options *options,
			       struct object **shared);
