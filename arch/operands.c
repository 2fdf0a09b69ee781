// Reading operands as objdump prints them.
#include "rules.h"

struct span without_label(struct span text)
{
	for (size_t i = 2; i < text.size; i++)
		if (text.data[i] == '<' && text.data[i - 1] == ' ' &&
		    hex_digit_value(text.data[i - 2]) >= 0)
			return span_head(text, i - 1);
	return text;
}

struct span operand(const struct instruction *instruction, size_t index)
{
	struct span rest = without_label(instruction->operands);
	while (index--)
		span_cut(&rest, ',');
	return span_trim(span_cut(&rest, ','));
}

struct span last_operand(const struct instruction *instruction)
{
	const struct span operands = without_label(instruction->operands);
	const char *comma = span_find_last(operands, ',');
	return span_trim(comma ? span_between(comma + 1, span_end(operands)) : operands);
}

bool parse_number(struct span text, uint64_t *value)
{
	const bool is_negative = span_eat(&text, "-");
	if (!(span_starts(text, "0x") ? parse_hex(text, value) : parse_decimal(text, value)))
		return false;
	*value = is_negative ? -*value : *value;
	return true;
}

static uint32_t register_bit(register_number_fn *number_of, struct span name)
{
	const int32_t number = number_of(name);
	return number < 0 ? 0 : 1u << number;
}

static bool is_in_word(char byte)
{
	return is_digit(byte) || (byte >= 'a' && byte <= 'z');
}

void trace_registers(struct instruction *instruction, register_number_fn *number_of,
		     struct span base, struct span displacement)
{
	struct register_use *use = &instruction->registers;
	uint64_t value = 0;
	if (base.size && (!displacement.size || parse_number(displacement, &value))) {
		use->base = register_bit(number_of, base);
		use->displacement = (int32_t)value;
	}
	// The address of a direct branch may look like a register.
	struct span operands = without_label(instruction->operands);
	if (is_direct_branch(instruction))
		operands.size = 0;
	for (size_t start = 0, end = 0; start < operands.size; start = ++end) {
		while (end < operands.size && is_in_word(operands.data[end]))
			end++;
		const struct span word = span_between(operands.data + start, operands.data + end);
		if (word.size && !(use->base && word.data == base.data))
			use->touched |= register_bit(number_of, word);
	}
}

struct error *pattern_compile(regex_t *pattern, const char *source)
{
	const int failure = regcomp(pattern, source, REG_EXTENDED | REG_NOSUB);
	if (!failure)
		return NULL;
	char cause[100];
	regerror(failure, pattern, cause, sizeof(cause));
	return error_create("pattern '%s': %s", source, cause);
}

bool pattern_matches(const regex_t *pattern, struct span text)
{
	// No instruction has longer operands.
	char string[128] = "";
	memcpy(string, text.data, MIN(text.size, sizeof(string) - 1));
	return regexec(pattern, string, 0, NULL, 0) == 0;
}
