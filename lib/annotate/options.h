// What the user asked for.
#pragma once

#include "annotate/pretty.h"
#include "archive/archive.h"
#include "base/dict.h"

struct annotate_options {
	const char *object; // holds the code of all rows
	const struct arch *arch; // for input that does not say
	// Only functions of these names, if there are any. Each value is a bool: whether it was
	// seen.
	struct dict *symbols;
	const struct pretty_style *pretty; // NULL for a table
	// Where to look for debug files; NULL if source lines are not wanted.
	const struct archive *lines;
	warning_fn *warn;
};

// Notes that the name was seen.
static inline bool annotate_wants(const struct annotate_options *options, struct span name)
{
	if (!options->symbols->count)
		return true;
	const uint32_t entry = dict_find(options->symbols, name);
	if (entry != DICT_ABSENT)
		*(bool *)dict_value(options->symbols, entry) = true;
	return entry != DICT_ABSENT;
}
