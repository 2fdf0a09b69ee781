// Kernel modules. Each is placed anew on every boot, so each has a base of its own in a table.
#pragma once

#include "resolve/binding.h"
#include "resolve/catalog.h"

struct error *module_bind(struct binding *binding, struct catalog *catalog);
void module_answer(const struct binding *binding, const struct question *question,
		   struct answer *answer);
