// Demangles batches of names in a child process. A short name can make libiberty loop, fill memory
// or overflow the stack, and it can be neither interrupted nor unwound safely; a process can.
#pragma once

#include "base/memory.h"
#include "demangle/dispatch.h"

struct sandbox;

struct error *sandbox_create(struct demangle_style style, struct sandbox **sandbox);
void sandbox_destroy(struct sandbox *sandbox);
DEFINE_AUTO(sandbox)

// Answers the first `answered` of the names, none of which is longer than MANGLED_LIMIT. It stops
// when it has no more room, or before a name that passes a cap, which sets `next_is_refused`.
struct error *sandbox_run(struct sandbox *sandbox, const struct span *names, size_t count,
			  size_t *answered, bool *next_is_refused);
// `text` lasts until the next run.
enum language sandbox_answer(const struct sandbox *sandbox, size_t index, struct span *text);
