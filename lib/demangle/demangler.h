// Demangling that is safe for any name, and cheap for one seen before.
#pragma once

#include "base/dict.h"
#include "base/ordered.h"
#include "demangle/dispatch.h"

// What all threads share.
struct demangle_job {
	struct demangle_style style;
	warning_fn *warn;
	struct dict refused; // hashes of the names that have passed a cap
};

void demangle_job_deinit(struct demangle_job *job);

struct demangled {
	struct span text; // the name itself, if no language claims it
	enum language language;
};

// One for each thread. It starts as zero.
struct demangler {
	struct sandbox *sandbox;
	struct dict answers;
	struct arena texts;
	size_t bytes_held, bytes_allowed;
	bool has_pending; // names have been announced, and not yet asked for
};

void demangler_deinit(struct demangler *demangler);

// Announces a name that will be asked for, so that new ones reach the sandbox in one batch.
struct error *demangler_expect(struct demangler *demangler, struct span name);
// The same, but gives the answer where it is at hand. That lasts until the next call.
struct error *demangler_try(struct demangler *demangler, struct span name, struct demangled *result,
			    bool *is_known);

// The result lasts until the next call. A name past a cap is reported in its turn, so `output` may
// be flushed: call this between rows. A job of one thread may pass NULL for it.
struct error *demangler_get(struct demangler *demangler, struct demangle_job *job, struct span name,
			    struct ordered_output *output, struct demangled *result);
