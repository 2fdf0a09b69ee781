// The row filter that adds `demangled` and `lang`.
#pragma once

#include "demangle/demangler.h"
#include "table/filter.h"

struct demangle_rows {
	struct demangle_job *job;
	const char *name_column;
	size_t name; // set from the header
};

struct table_filter demangle_rows_filter(struct demangle_rows *rows);
