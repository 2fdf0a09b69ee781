// What the dispatcher and each language's routine share.
#pragma once

#include "base/buffer.h"
#include "base/number.h"

struct demangle_style {
	bool no_params;
	bool hashes;
};

// Appends the readable form of `name`, or returns false, perhaps having appended a part.
typedef bool demangle_fn(struct span name, struct demangle_style style, struct buffer *out);

// These three are libiberty's, whose time, memory and stack nothing bounds: see sandbox.h.
demangle_fn demangle_rust, demangle_cpp, demangle_d;
demangle_fn demangle_ocaml, demangle_java;

// The size of the Java method signature that `text` starts with, or 0.
size_t java_signature_size(struct span text);
bool is_java_name_byte(char byte);

static inline bool is_upper(char byte)
{
	return byte >= 'A' && byte <= 'Z';
}

// What an assembler accepts in a symbol without quotes.
static inline bool is_symbol_byte(char byte)
{
	return is_upper((char)(byte & ~0x20)) || is_digit(byte) || byte == '_' || byte == '$' ||
	       byte == '.';
}

static inline size_t count_leading(struct span text, bool (*accepts)(char))
{
	size_t count = 0;
	while (count < text.size && accepts(text.data[count]))
		count++;
	return count;
}
