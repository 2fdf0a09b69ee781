#include "demangle/dispatch.h"

#include "base/memory.h"

// In the order in which they are tried: a legacy Rust name is also a valid C++ name.
static const struct {
	const char *name;
	demangle_fn *demangle;
} languages[] = {
	[LANGUAGE_NONE] = { "", NULL },
	[LANGUAGE_RUST] = { "rust", demangle_rust },
	[LANGUAGE_CPP] = { "c++", demangle_cpp },
	[LANGUAGE_D] = { "d", demangle_d },
	[LANGUAGE_OCAML] = { "ocaml", demangle_ocaml },
	[LANGUAGE_JAVA] = { "java", demangle_java },
};

struct span language_name(enum language language)
{
	return span_of(languages[language].name);
}

static bool has_known_prefix(struct span name)
{
	if (span_eat(&name, "_"))
		return span_starts(name, "Z") || span_starts(name, "R") || span_starts(name, "D") ||
		       span_starts(name, "GLOBAL_");
	if (span_eat(&name, "caml"))
		return name.size && is_upper(name.data[0]);
	return span_starts(name, "L") && span_find(name, ';');
}

// Steps over ppc64's dot for an entry point, and the underscore that Mach-O gives every name.
static bool find_mangled(struct span *name)
{
	span_eat(name, ".");
	return has_known_prefix(*name) || (span_eat(name, "_") && has_known_prefix(*name));
}

bool may_be_mangled(struct span name)
{
	return find_mangled(&name);
}

enum language demangle(struct span name, struct demangle_style style, struct buffer *out)
{
	struct span mangled = name;
	if (!find_mangled(&mangled) || name.size > MANGLED_LIMIT || span_find(name, '\0'))
		return LANGUAGE_NONE;
	// A symbol version, or "@plt".
	const char *at_sign = span_find(mangled, '@');
	const struct span tail = at_sign ? span_between(at_sign, span_end(name)) : SPAN("");
	mangled.size -= tail.size;

	const size_t size_before = out->size;
	if (span_starts(name, "."))
		buffer_put_byte(out, '.');
	const size_t start = out->size;
	for (enum language language = LANGUAGE_RUST; language < COUNT_OF(languages); language++) {
		if (languages[language].demangle(mangled, style, out) && out->size > start) {
			buffer_put(out, tail);
			return language;
		}
		out->size = start;
	}
	out->size = size_before;
	return LANGUAGE_NONE;
}
