// The one place that decides which language a name belongs to.
#pragma once

#include "demangle/language.h"

enum language {
	LANGUAGE_NONE,
	LANGUAGE_RUST,
	LANGUAGE_CPP,
	LANGUAGE_D,
	LANGUAGE_OCAML,
	LANGUAGE_JAVA,
};

enum { MANGLED_LIMIT = 64 << 10, DEMANGLED_LIMIT = 1 << 20 };

// As the column `lang` has it.
struct span language_name(enum language language);

// Looks at the first bytes only. False rules a name out.
bool may_be_mangled(struct span name);

// Appends nothing if no language claims the name. Names from outside belong in a sandbox.
enum language demangle(struct span name, struct demangle_style style, struct buffer *out);
