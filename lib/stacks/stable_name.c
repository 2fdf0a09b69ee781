#include "stacks/stable_name.h"

#include "base/memory.h"
#include "base/number.h"

// Where `.isra.0` or the like begins. Other dots belong to the name, as in Go and Java.
static struct span without_clone_suffix(struct span name)
{
	static const char *const kinds[] = { "isra",     "constprop", "part",   "cold",
					     "lto_priv", "llvm",      "__uniq", "localalias" };
	for (struct span rest = span_skip(name, 1); span_find(rest, '.');) {
		span_cut(&rest, '.');
		for (size_t i = 0; i < COUNT_OF(kinds); i++) {
			struct span after = rest;
			if (!span_eat(&after, kinds[i]))
				continue;
			const bool is_numbered =
				span_eat(&after, ".") && after.size && is_digit(after.data[0]);
			if (is_numbered || span_is(rest, "cold"))
				return span_between(name.data, rest.data - 1);
		}
	}
	return name;
}

static struct span without_rust_hash(struct span name)
{
	const size_t size = strlen("::h") + HEX_DIGITS;
	if (name.size <= size)
		return name;
	struct span suffix = span_skip(name, name.size - size);
	uint64_t hash;
	return span_eat(&suffix, "::h") && parse_hex(suffix, &hash) ?
		       span_head(name, name.size - size) :
		       name;
}

// Module.function_123: the number counts the identifiers that the compiler saw before.
static struct span without_ocaml_stamp(struct span name)
{
	struct span stem = name;
	while (stem.size && is_digit(stem.data[stem.size - 1]))
		stem.size--;
	const bool has_stamp = stem.size < name.size && span_eat_suffix(&stem, "_");
	return has_stamp && name.data[0] >= 'A' && name.data[0] <= 'Z' && span_find(stem, '.') &&
			       !span_find(stem, ' ') && !span_find(stem, ':') ?
		       stem :
		       name;
}

static bool eat_number(struct span *text, char separator)
{
	uint64_t number;
	return parse_decimal(span_cut(text, separator), &number);
}

bool is_jit_object(struct span path)
{
	struct span name = span_base_name(path);
	if (span_eat(&name, "perf-"))
		return eat_number(&name, '.') && span_is(name, "map");
	return span_eat(&name, "jitted-") && eat_number(&name, '-') && eat_number(&name, '.') &&
	       span_is(name, "so");
}

struct span stable_name(struct span name)
{
	struct span object = name;
	if (span_eat(&object, "[") && span_eat_suffix(&object, "]") && is_jit_object(object))
		return SPAN(JIT_LABEL);
	const char *clone = span_search(span_skip(name, 1), SPAN(" [clone ."));
	if (clone)
		name = span_between(name.data, clone);
	return without_ocaml_stamp(without_rust_hash(without_clone_suffix(name)));
}
