// Finds the functions of a file that the user names.
#pragma once

#include "annotate/function.h"
#include "annotate/options.h"

// In the order of the file's symbols. A name that no symbol has may be a demangled one, with or
// without parameters.
struct error *add_named_functions(const struct program *program,
				  const struct annotate_options *options,
				  struct function_list *functions);
