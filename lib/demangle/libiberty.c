// Rust, C++ and D. libiberty drops or refuses most compiler suffixes, so they are cut off before it
// sees the name, and put back afterwards.
#include <libiberty/demangle.h>
#undef MIN
#undef MAX

#include "base/memory.h"
#include "demangle/dispatch.h"

typedef int library_fn(const char *name, int options, demangle_callbackref put, void *out);

static void put_piece(const char *piece, size_t size, void *out)
{
	buffer_put(out, (struct span){ piece, size });
}

// Appends all or nothing.
static bool call(library_fn *function, struct span name, int options, struct buffer *out)
{
	char terminated[MANGLED_LIMIT + 1];
	memcpy(terminated, name.data, name.size);
	terminated[name.size] = '\0';
	const size_t start = out->size;
	if (function(terminated, options, put_piece, out))
		return true;
	out->size = start;
	return false;
}

static bool is_not_suffix_mark(char byte)
{
	return byte != '.' && byte != '$';
}

// Where the next suffix may start, or the name's size.
static size_t next_suffix(struct span name, size_t from)
{
	return from + count_leading(span_skip(name, from), is_not_suffix_mark);
}

static bool call_keeping_suffix(library_fn *function, struct span name, size_t suffix_start,
				int options, struct buffer *out)
{
	const struct span suffix = span_skip(name, suffix_start);
	if (next_suffix(suffix, 0) != 0 || count_leading(suffix, is_symbol_byte) != suffix.size ||
	    !call(function, span_head(name, suffix_start), options, out))
		return false;
	buffer_put(out, suffix);
	return true;
}

// A legacy name's last component is "h" and 16 hex digits. Returns where the name ends, or 0.
static size_t legacy_rust_size(struct span name)
{
	const size_t hash_size = strlen("17h") + HEX_DIGITS;
	struct span rest = span_skip(name, hash_size);
	for (const char *end; (end = span_find(rest, 'E'));
	     rest = span_between(end + 1, span_end(name)))
		if (span_starts(span_between(end - hash_size, end), "17h") &&
		    (end + 1 == span_end(name) || !is_not_suffix_mark(end[1])))
			return (size_t)(end + 1 - name.data);
	return 0;
}

bool demangle_rust(struct span name, struct demangle_style style, struct buffer *out)
{
	const size_t size = span_starts(name, "_R")  ? next_suffix(name, 0) :
			    span_starts(name, "_ZN") ? legacy_rust_size(name) :
						       0;
	return size && call_keeping_suffix(rust_demangle_callback, name, size,
					   style.hashes ? DMGL_VERBOSE : 0, out);
}

// The recursion limit would refuse every name over a kilobyte.
enum {
	CPP_AS_PERF = DMGL_ANSI | DMGL_NO_RECURSE_LIMIT,
	CPP_AS_CXXFILT = CPP_AS_PERF | DMGL_PARAMS | DMGL_VERBOSE,
};

// Identifiers may hold dots and dollars too: the suffix starts at the first that ends a whole name.
static size_t cpp_suffix_start(struct span name, struct buffer *scratch)
{
	const size_t size_before = scratch->size;
	size_t start = next_suffix(name, 0);
	while (start < name.size &&
	       !call(cplus_demangle_v3_callback, span_head(name, start), CPP_AS_CXXFILT, scratch))
		start = next_suffix(name, start + 1);
	scratch->size = size_before;
	return start;
}

bool demangle_cpp(struct span name, struct demangle_style style, struct buffer *out)
{
	if (!span_starts(name, "_Z") && !span_starts(name, "_GLOBAL_"))
		return false;
	// After parameters, the library itself shows the usual suffixes: "f() [clone .cold]".
	if (!style.no_params && call(cplus_demangle_v3_callback, name, CPP_AS_CXXFILT, out))
		return true;
	return call_keeping_suffix(cplus_demangle_v3_callback, name, cpp_suffix_start(name, out),
				   style.no_params ? CPP_AS_PERF : CPP_AS_CXXFILT, out);
}

// The last list in parentheses, unless it is a template's or more of the name follows it.
static struct span without_d_parameters(struct span text)
{
	const char *close = span_find_last(text, ')');
	if (!close || (close + 1 != span_end(text) && close[1] != ' '))
		return text;
	size_t depth = 0;
	for (const char *place = close; place > text.data; place--) {
		depth += *place == ')';
		if (*place == '(' && --depth == 0)
			return place[-1] == '!' ? text : span_between(text.data, place);
	}
	return text;
}

// The library has no callback entry for D, and ignores the options.
static int d_demangle_callback(const char *name, int options, demangle_callbackref put, void *out)
{
	AUTO_FREE char *whole = dlang_demangle(name, options);
	const struct span text =
		options & DMGL_PARAMS ? span_of(whole) : without_d_parameters(span_of(whole));
	put(text.data, text.size, out);
	return whole != NULL;
}

bool demangle_d(struct span name, struct demangle_style style, struct buffer *out)
{
	return span_starts(name, "_D") &&
	       call_keeping_suffix(d_demangle_callback, name, next_suffix(name, 0),
				   style.no_params ? 0 : DMGL_PARAMS, out);
}
