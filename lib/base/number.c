#include "base/number.h"

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

bool parse_decimal(struct span text, uint64_t *value)
{
	uint64_t result = 0;
	for (size_t i = 0; i < text.size; i++)
		if (!is_digit(text.data[i]) || __builtin_mul_overflow(result, 10, &result) ||
		    __builtin_add_overflow(result, (uint8_t)(text.data[i] - '0'), &result))
			return false;
	*value = result;
	return text.size > 0;
}

// Any eight bytes pack into some value; they were digits if that value prints as they do.
static bool parse_eight_hex_digits(const char *place, uint32_t *value)
{
	const uint64_t bytes = load_u64(place, ORDER_BIG);
	const uint64_t is_letter = bytes >> 6 & EACH_BYTE(1);
	uint64_t packed = ((bytes & EACH_BYTE(0x0f)) + is_letter * 9) & EACH_BYTE(0x0f);
	packed = (packed | packed >> 4) & 0x00ff00ff00ff00ff;
	packed = (packed | packed >> 8) & 0x0000ffff0000ffff;
	*value = (uint32_t)(packed | packed >> 16);
	return hex_digits_of(*value) == (bytes | is_letter << 5);
}

bool parse_hex(struct span text, uint64_t *value)
{
	if (!span_eat(&text, "0x"))
		span_eat(&text, "0X");
	while (text.size > HEX_DIGITS && text.data[0] == '0')
		text = span_skip(text, 1);
	if (text.size == 0 || text.size > HEX_DIGITS)
		return false;

	uint64_t result = 0;
	size_t done = 0;
	for (uint32_t eight; text.size - done >= 8; done += 8) {
		if (!parse_eight_hex_digits(text.data + done, &eight))
			return false;
		result = result << 32 | eight;
	}
	for (; done < text.size; done++) {
		const int32_t digit = hex_digit_value(text.data[done]);
		if (digit < 0)
			return false;
		result = result << 4 | (uint64_t)digit;
	}
	*value = result;
	return true;
}

static size_t count_decimal_digits(uint64_t value)
{
	size_t count = 1;
	for (; value >= 10000; value /= 10000)
		count += 4;
	return count + (value >= 10) + (value >= 100) + (value >= 1000);
}

size_t format_decimal(char place[static DECIMAL_DIGITS_MAX], uint64_t value)
{
#define TEN_PAIRS(tens) \
	tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"
	static const char pairs[] =
		TEN_PAIRS("0") TEN_PAIRS("1") TEN_PAIRS("2") TEN_PAIRS("3") TEN_PAIRS("4")
			TEN_PAIRS("5") TEN_PAIRS("6") TEN_PAIRS("7") TEN_PAIRS("8") TEN_PAIRS("9");
	const size_t count = count_decimal_digits(value);
	size_t left = count;
	for (; left >= 2; left -= 2, value /= 100)
		memcpy(place + left - 2, pairs + value % 100 * 2, 2);
	if (left)
		place[0] = (char)('0' + value);
	return count;
}
