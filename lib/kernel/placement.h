// Tries a format against an image, and judges between formats that both fit.
#pragma once

#include "kernel/tables.h"

// The count alone says where the first marker is, which must be 0. That rules out nearly every
// false count without a walk over the names.
bool kallsyms_markers_may_fit(const struct kallsyms_tables *tables, size_t alignment);

// What is known from outside the tables. It only settles doubts.
struct kallsyms_hints {
	uint8_t word_size; // or 0
	bool knows_load_address;
};

// Lays out the tables of `tables->format` and `tables->count` around the tokens. False unless they
// lie within the image, the count falls at `count_offset`, and all padding is zero.
bool kallsyms_place(struct kallsyms_tables *tables, size_t alignment, size_t count_offset,
		    size_t names_size);

// Higher for the likelier reading of the same bytes.
uint64_t kallsyms_likelihood(const struct kallsyms_tables *tables,
			     const struct kallsyms_hints *hints);
