#include "base/number.h"

#include "base/scan.h"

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

// Sixteen at once, which is how every table has its addresses.
static bool parse_all_hex_digits(const char *place, uint64_t *value)
{
	const hex_bytes text = (hex_bytes)scan_load(place);
	const hex_bytes digits = text - '0', letters = (text | 0x20) - 'a';
	const hex_bytes is_digit = (hex_bytes)(digits < 10), is_letter = (hex_bytes)(letters < 6);
	const hex_pairs values = (hex_pairs)((digits & is_digit) | ((letters + 10) & is_letter));
	const hex_pairs joined = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ?
					 values << 4 | values >> 8 :
					 values >> 4 | values;
	const hex_packed packed = __builtin_convertvector(joined, hex_packed);
	*value = load_u64(&packed, ORDER_BIG);
	return !scan_mask((scan_bytes) ~(is_digit | is_letter));
}

bool parse_hex(struct span text, uint64_t *value)
{
	if (!span_eat(&text, "0x"))
		span_eat(&text, "0X");
	while (text.size > HEX_DIGITS && text.data[0] == '0')
		text = span_skip(text, 1);
	if (text.size == 0 || text.size > HEX_DIGITS)
		return false;

	if (text.size == HEX_DIGITS)
		return parse_all_hex_digits(text.data, value);
	uint64_t result = 0;
	for (size_t i = 0; i < text.size; i++) {
		const int32_t digit = hex_digit_value(text.data[i]);
		if (digit < 0)
			return false;
		result = result << 4 | (uint64_t)digit;
	}
	*value = result;
	return true;
}

// Halves the digits three times, all parts at once; the first digit lands in the lowest byte. Each
// multiplication and shift divides exactly for the values that its parts can have.
static uint64_t eight_decimal_digits(uint32_t value)
{
	const uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
	const uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007f;
	const uint64_t pairs = hundreds | (fours - hundreds * 100) << 16;
	const uint64_t tens = pairs * 103 >> 10 & 0x000f000f000f000f;
	return tens | (pairs - tens * 10) << 8;
}

// Without leading zeros. Writes eight bytes.
static inline size_t format_leading_digits(char *place, uint32_t value)
{
	const uint64_t digits = eight_decimal_digits(value);
	const uint32_t zeros = (uint32_t)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
	store_u64(place, (digits | EACH_BYTE('0')) >> zeros * 8, ORDER_LITTLE);
	return 8 - zeros;
}

size_t format_decimal(char place[static DECIMAL_DIGITS_MAX], uint64_t value)
{
	enum { GROUP = 100000000 };
	uint32_t groups[2];
	size_t group_count = 0;
	for (; value >= GROUP; value /= GROUP)
		groups[group_count++] = (uint32_t)(value % GROUP);
	size_t size = format_leading_digits(place, (uint32_t)value);
	for (; group_count; size += 8)
		store_u64(place + size,
			  eight_decimal_digits(groups[--group_count]) | EACH_BYTE('0'),
			  ORDER_LITTLE);
	return size;
}
