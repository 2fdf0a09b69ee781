// What a JVMTI agent writes for a method: its class's signature, its name and its descriptor, as in
// Ljava/lang/String;indexOf([BI)I. The grammar is section 4.3 of the JVM specification.
#include "demangle/language.h"

struct java_type {
	struct span name; // a class's has slashes
	size_t dimensions;
};

struct java_method {
	struct java_type owner, result;
	struct span name, parameters;
};

// Kotlin puts hyphens in names, and hidden classes have a dot or a plus sign before their address.
bool is_java_name_byte(char byte)
{
	return is_symbol_byte(byte) || byte == '/' || byte == '-' || byte == '+' || byte & 0x80;
}

static struct span take_name(struct span *rest)
{
	const struct span name = span_head(*rest, count_leading(*rest, is_java_name_byte));
	*rest = span_skip(*rest, name.size);
	return name;
}

static bool take_type(struct span *rest, struct java_type *type)
{
	static const char *const primitives['Z' + 1] = {
		['B'] = "byte", ['C'] = "char", ['D'] = "double", ['F'] = "float",
		['I'] = "int",  ['J'] = "long", ['S'] = "short",  ['Z'] = "boolean",
	};
	*type = (struct java_type){ 0 };
	while (span_eat(rest, "["))
		type->dimensions++;
	if (span_eat(rest, "L")) {
		type->name = take_name(rest);
		return type->name.size && span_eat(rest, ";");
	}
	if (!rest->size || !is_upper(rest->data[0]))
		return false;
	type->name = span_of(primitives[(uint8_t)rest->data[0]]);
	*rest = span_skip(*rest, 1);
	return type->name.size;
}

static bool take_method(struct span *rest, struct java_method *method)
{
	if (!span_starts(*rest, "L") || !take_type(rest, &method->owner))
		return false;
	const char *start = rest->data;
	if (!span_eat(rest, "<init>") && !span_eat(rest, "<clinit>") && !take_name(rest).size)
		return false;
	method->name = span_between(start, rest->data);

	if (!span_eat(rest, "("))
		return false;
	start = rest->data;
	for (struct java_type parameter; !span_eat(rest, ")");)
		if (!take_type(rest, &parameter))
			return false;
	method->parameters = span_between(start, rest->data - 1);

	method->result = (struct java_type){ .name = SPAN("void") };
	return span_eat(rest, "V") || take_type(rest, &method->result);
}

size_t java_signature_size(struct span text)
{
	struct span rest = text;
	struct java_method method;
	if (!take_method(&rest, &method))
		return 0;
	const bool word_goes_on = rest.size && rest.data[0] != '.' && is_symbol_byte(rest.data[0]);
	return word_goes_on ? 0 : text.size - rest.size;
}

static void put_type(struct java_type type, struct buffer *out)
{
	for (size_t i = 0; i < type.name.size; i++)
		buffer_put_byte(out, type.name.data[i] == '/' ? '.' : type.name.data[i]);
	for (size_t i = 0; i < type.dimensions; i++)
		buffer_put_string(out, "[]");
}

static void put_parameters(struct span rest, struct buffer *out)
{
	buffer_put_byte(out, '(');
	for (struct java_type type; take_type(&rest, &type);) {
		put_type(type, out);
		buffer_put_string(out, rest.size ? ", " : "");
	}
	buffer_put_byte(out, ')');
}

bool demangle_java(struct span name, struct demangle_style style, struct buffer *out)
{
	struct java_method method;
	if (!take_method(&name, &method) || name.size)
		return false;
	if (!style.no_params) {
		put_type(method.result, out);
		buffer_put_byte(out, ' ');
	}
	put_type(method.owner, out);
	buffer_put_byte(out, '.');
	buffer_put(out, method.name);
	if (!style.no_params)
		put_parameters(method.parameters, out);
	return true;
}
