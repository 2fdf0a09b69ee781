// Finds the code of a function that is given by name, by address or by both.
#pragma once

#include "annotate/function.h"

// Set `program`; the rest starts as zero. For one thread.
struct locator {
	const struct program *program;
	// From a name to its first code symbol, and from each symbol to the next of that name.
	// Numbers count from 1. Built on first use.
	struct dict names;
	uint32_t *next;
	// How far the latest function that was found by name had moved.
	uint64_t slide;
};

struct wanted {
	struct span name, section;
	uint64_t start;
	uint64_t size; // 0 if unknown
};

void locator_deinit(struct locator *locator);

// Walks the code symbols of that name: start with NULL, and end when it is NULL again.
struct error *locator_next_named(struct locator *locator, struct span name,
				 const struct symbol **symbol);
struct wanted wanted_symbol(const struct program *program, const struct symbol *symbol);

// For an address that was not taken from this file: checks that the file has that function there,
// or, if `may_move`, moves `wanted` to where the file has it.
struct error *locator_confirm(struct locator *locator, bool may_move, struct wanted *wanted,
			      bool *is_found);

// Its `code` is empty if the file has none for it.
struct function locate_function(const struct program *program, const struct wanted *wanted);
