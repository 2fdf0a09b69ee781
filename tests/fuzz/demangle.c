// The OCaml and Java routines, through the dispatcher. libiberty is safe only in the sandbox, so
// names that it could claim are left out.
#include "base/memory.h"
#include "demangle/dispatch.h"
#include "target.h"

static bool is_for_libiberty(struct span name)
{
	span_eat(&name, ".");
	return span_starts(name, "_") && !span_starts(name, "_caml") && !span_starts(name, "_L");
}

static void check(struct span name, struct demangle_style style)
{
	CLEANUP(buffer_deinit) struct buffer out = { 0 };
	const enum language language = demangle(name, style, &out);
	// The most that one byte can become is "boolean, ".
	if ((language == LANGUAGE_NONE) != (out.size == 0) || out.size > 9 * name.size)
		abort();
	if (language == LANGUAGE_OCAML && out.size >= name.size)
		abort();
	// What is demangled in a table must be found whole in a text.
	if (language == LANGUAGE_JAVA && name.data[0] == 'L' &&
	    java_signature_size(name) != span_cut(&(struct span){ name.data, name.size }, '@').size)
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct span name = { (const char *)data, size };
	if (is_for_libiberty(name))
		return 0;
	check(name, (struct demangle_style){ 0 });
	check(name, (struct demangle_style){ .no_params = true });
	return 0;
}
