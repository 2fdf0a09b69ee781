// A name is "caml", the unit, a separator, the identifier, and a stamp, which stays because it
// tells functions of one name apart. Units within a library are joined by "__" in every release.
//
//	release                  separator  escape
//	up to 5.0                __         $xx
//	from 5.1                 .          $xx
//	5.1 to 5.3 with MSVC     $          $xx
//	from 5.4, macOS/Windows  $          $$xx
#include "demangle/language.h"

// The byte that a leading "$xx" stands for, or -1.
static int32_t escaped_byte(struct span text)
{
	if (text.size < 3 || text.data[0] != '$')
		return -1;
	const int32_t high = hex_digit_value(text.data[1]), low = hex_digit_value(text.data[2]);
	return high < 0 || low < 0 ? -1 : high << 4 | low;
}

// Whether the "$" after a unit's name starts an escape in that name, as in Foo$27__f_1, rather than
// an identifier that looks like one, as in Fib$add_1, or the number of a constant, as in Fib$27.
static bool continues_unit(struct span rest)
{
	const int32_t byte = escaped_byte(rest);
	if (byte >= 0x80) // UTF-8 takes at least two
		return escaped_byte(span_skip(rest, 3)) >= 0x80;
	return byte >= 0 && count_leading(span_skip(rest, 1), is_digit) < rest.size - 1;
}

// Copies one byte, or one run of escapes.
static void put_next(struct span *rest, struct buffer *out)
{
	const size_t size_before = rest->size;
	for (;;) {
		const struct span escape = span_skip(*rest, span_starts(*rest, "$$"));
		const int32_t byte = escaped_byte(escape);
		if (byte < 0)
			break;
		buffer_put_byte(out, (char)byte);
		*rest = span_skip(escape, 3);
		if (byte < 0x80)
			return;
	}
	if (rest->size == size_before) {
		buffer_put_byte(out, rest->data[0]);
		*rest = span_skip(*rest, 1);
	}
}

// Copies up to a "." or "$" separator. With "__" as the separator, that is the whole name.
static void put_units(struct span *rest, struct buffer *out)
{
	bool in_unit = true;
	while (rest->size && rest->data[0] != '.') {
		if (rest->size > 2 && span_eat(rest, "__")) {
			buffer_put_byte(out, '.');
			in_unit = is_upper(rest->data[0]);
		} else if (in_unit && rest->data[0] == '$' && !continues_unit(*rest)) {
			return;
		} else {
			put_next(rest, out);
		}
	}
}

bool demangle_ocaml(struct span name, struct demangle_style style, struct buffer *out)
{
	(void)style;
	// The runtime's own names go on with an underscore.
	if (!span_eat(&name, "caml") || !count_leading(name, is_upper) ||
	    count_leading(name, is_symbol_byte) != name.size)
		return false;
	put_units(&name, out);
	if (name.size)
		buffer_put_byte(out, '.');
	for (name = span_skip(name, 1); name.size;)
		put_next(&name, out);
	return true;
}
