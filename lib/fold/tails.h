// Tail merging: equal strings are stored once, and a string that ends another points into it.
#pragma once

#include "fold/pool.h"

// Where a pool's strings lie in a table of NUL-terminated strings. Those that are stored, the
// hosts, keep the order in which they first appear.
struct tails {
	const struct pool *pool;
	uint32_t *hosts; // for each string, the number of the one that holds it
	uint32_t *offsets;
	size_t host_count;
	size_t table_size;
};

struct error *tails_init(struct tails *tails, const struct pool *pool);
void tails_deinit(struct tails *tails);
// Writes the table, whole or not at all.
struct error *tails_save(const struct tails *tails, const char *path);
