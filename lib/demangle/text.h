// Demangles the names inside any text, and copies every other byte.
#pragma once

#include "demangle/demangler.h"

// `paths` is as for line_source_create(). Writes to standard output.
struct error *demangle_text(struct demangle_job *job, const char *const *paths);
