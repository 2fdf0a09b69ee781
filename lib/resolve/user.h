// Programs, libraries, the vdso and JIT code.
#pragma once

#include "resolve/binding.h"
#include "resolve/catalog.h"

// Any number of threads may bind at once.
struct error *user_bind(struct binding *binding, const struct catalog *catalog);
void user_answer(const struct binding *binding, const struct question *question,
		 struct answer *answer);
