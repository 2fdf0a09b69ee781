// The names of the kernel functions in which a CPU waits for work.
#pragma once

#include "arch.h"
#include "base/buffer.h"
#include "base/dict.h"

// Sets of architectures have a bit for each place in the registry.
#define IDLE_ANY_ARCH UINT32_MAX

enum { IDLE_START_BITS = 12, IDLE_START_HASHES = 1 << IDLE_START_BITS };

struct idle_name {
	uint32_t arches;
	bool is_shared; // busy tasks wait here too
};

struct idle_list {
	struct dict names;
	// By a hash of the first four bytes: most names are ruled out before their suffix is
	// sought.
	bool starts[IDLE_START_HASHES];
};

#define IDLE_LIST_EMPTY ((struct idle_list){ .names = DICT_OF(struct idle_name) })

void idle_list_deinit(struct idle_list *list);
struct error *idle_list_add_built_in(struct idle_list *list);
// A list of names, or a table as idle_list_put() writes it.
struct error *idle_list_add_file(struct idle_list *list, const char *path);
// The table `name arch shared` of what applies to `arches`. An empty `arch` is every one.
void idle_list_put(const struct idle_list *list, uint32_t arches, struct buffer *out);

// Every architecture if `arch` is NULL.
uint32_t idle_arch_set(const struct arch *arch);
// Sees through compiler suffixes and the leading dot of a function's entry point. NULL if absent.
const struct idle_name *idle_list_find(const struct idle_list *list, struct span name);
