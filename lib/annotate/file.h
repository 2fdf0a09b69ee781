// Annotates whole files, or the functions in them that the user names.
#pragma once

#include "annotate/options.h"

// `paths` ends in NULL. Writes to standard output.
struct error *annotate_files(const char *const *paths, const struct annotate_options *options);
