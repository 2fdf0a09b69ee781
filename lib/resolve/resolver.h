// Binds each object of a capture once, whichever thread meets it first.
#pragma once

#include <pthread.h>

#include "resolve/binding.h"
#include "resolve/catalog.h"
#include "resolve/columns.h"
#include "table/row.h"

struct resolver {
	struct catalog catalog;
	pthread_mutex_t lock, kernel_lock;
	struct dict slots; // pointers, by all that decides a binding
	struct arena strings;
};

struct error *resolver_init(struct resolver *resolver, const struct catalog_options *options);
void resolver_deinit(struct resolver *resolver);

// One for each thread, so that known objects need no lock. An all-zero one is empty.
struct resolver_cache {
	struct dict slots;
	uint32_t bound_count; // the slots before this one are ready
	struct buffer key, latest_key;
	struct slot *latest;
};

void resolver_cache_deinit(struct resolver_cache *cache);

// `binding` becomes NULL for a row without an object. One that is not ready waits for
// resolver_bind_waiting(), which loads all such objects side by side.
struct error *resolver_find_row(struct resolver *resolver, struct resolver_cache *cache,
				const struct place_columns *columns, const struct table_row *row,
				struct question *question, struct binding **binding,
				bool *is_ready);
struct error *resolver_bind_waiting(struct resolver *resolver, struct resolver_cache *cache);
void resolver_answer(struct binding *binding, const struct question *question,
		     struct answer *answer);

// In the order of their keys, so whatever the threads did. Not while any is binding.
typedef struct error *binding_fn(void *context, const struct binding *binding);
struct error *resolver_each(const struct resolver *resolver, binding_fn *visit, void *context);
