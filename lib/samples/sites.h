// What the objects say about the code at an address in a sample's process.
#pragma once

#include "samples/unwinder.h"
#include "unwind/rules.h"

struct walk {
	struct unwinder *unwinder;
	struct session *session;
	const struct sample *sample;
	const struct arch_registers *registers;
};

struct site {
	const struct code_object *object; // NULL where nothing is mapped
	const struct frame_rule *rule;
	const struct arch_trampoline *trampoline;
	bool is_entry_code, is_in_known_vdso;
};

struct error *find_site(const struct walk *walk, uint64_t ip, bool is_caller, struct site *site);
// A stale link register points into the leaf itself, so one that points into another object is
// good.
bool leads_elsewhere(const struct walk *walk, const struct site *leaf, uint64_t link);
