// What one object of a capture has been bound to, and the answers that follow for its addresses.
#pragma once

#include <stdatomic.h>

#include "resolve/symbols.h"

struct binding {
	struct identity identity;
	// Where the kernel's anchor or the module was while recording, if the capture says.
	bool has_base;
	uint64_t base;
	uint64_t extent; // of the kernel's mapping from there, or 0

	// Of every name; or, with no `names`, why there is none.
	enum status status;
	char *problem;
	char *note; // worth saying although there are names
	atomic_bool lacks_symbols; // some address was in none

	// The table that gives names, and the file that holds the code. Often the same; either may
	// be NULL.
	const struct symbol_file *names, *code;
	struct symbol_file *own; // the one of them that nothing else uses

	// For the kernel and its modules.
	const struct kernel_table *table; // NULL unless `names` is a kallsyms
	uint64_t table_base; // `base` in the terms of `names`
	uint64_t code_slide; // from the kernel's addresses in `names` to those in `code`
	uint32_t module; // in `names`
	struct dict module_functions; // those of `code`, by name; NULL where two share one
};

struct question {
	uint64_t ip, file_offset;
	bool is_caller;
};

struct answer {
	enum status status;
	bool has_address;
	uint64_t address;
	struct span name, section; // no name means no `start` or `size` either
	uint64_t start, size;
	const struct symbol_file *code; // where the address can be looked up further; may be NULL
	const char *kcore; // has the instructions in place of `code`; may be NULL
};

void binding_deinit(struct binding *binding);
// The first reason for having no names stands.
struct error *binding_reject(struct binding *binding, enum status status, const char *format, ...)
	PRINTF_LIKE(3);

// Names `answer->address` from `names`, which is in the same terms. Returns the symbol, or NULL.
const struct symbol *binding_name(const struct binding *binding, bool is_caller,
				  struct answer *answer);
void answer_drop_name(struct answer *answer);
