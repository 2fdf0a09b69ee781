// Annotates a list of functions on several threads.
#pragma once

#include "annotate/function.h"
#include "annotate/printer.h"

// Writes to standard output, in the list's order.
struct error *annotate_functions(const struct function_list *functions,
				 const struct listing *listing);
