// Escapes, numbers, sorting and the field index against the C library, on seeded random values.
#include <ctype.h>
#include <inttypes.h>
#include <locale.h>
#include <wchar.h>

#include "base/memory.h"
#include "base/sort.h"
#include "property.h"
#include "table/fields.h"
#include "table/sweep.h"

enum { ROUNDS = 50000 };

static void put_random_text(struct buffer *text)
{
	static const char *const pieces[] = {
		"\\",
		"\\x",
		"\\t",
		"\"",
		"41",
		"\xc3\xa9",
		"\xe2\x82\xac",
		"\xf0\x9f\x98\x80",
		"\xed\xa0\x80",
		"\xc0\xaf",
		"\xe0\x9f\xbf",
		"\xf4\x90\x80\x80",
		"\xe2\x82",
		"plain text",
		"more than sixteen plain bytes",
	};
	for (size_t count = random_below(5); count; count--) {
		if (random_below(3))
			buffer_put_string(text, pieces[random_below(COUNT_OF(pieces))]);
		else
			buffer_put_byte(text, (char)random_below(256));
	}
}

// Whether the text is UTF-8 with no control byte and no quote in front.
static bool is_printable(struct span text)
{
	if (span_starts(text, "\""))
		return false;
	while (text.size) {
		wchar_t character;
		const size_t size = mbrtowc(&character, text.data, text.size, &(mbstate_t){ 0 });
		if (size > text.size || character < ' ' || character == 0x7f ||
		    character > 0x10ffff)
			return false;
		text = span_skip(text, size);
	}
	return true;
}

static void check_escapes(void)
{
	CLEANUP(buffer_deinit) struct buffer raw = { 0 };
	CLEANUP(buffer_deinit) struct buffer escaped = { 0 };
	put_random_text(&raw);
	const struct span text = buffer_span(&raw);
	escape(&escaped, text);
	const struct span field = buffer_span(&escaped);
	char place[1024];
	CHECK(is_printable(field));
	CHECK(span_equal(unescape(field, place), text));
	CHECK(needs_escape(text) == (!is_printable(text) || span_find(text, '\\')));
	CHECK(needs_escape(text) == !span_equal(field, text));
}

// Every magnitude, and the places where the number of digits changes.
static uint64_t random_number(void)
{
	uint64_t power = 1;
	for (uint64_t digits = random_below(20); digits; digits--)
		power *= 10;
	return random_below(4) ? random_word() >> random_below(64) : power - random_below(3);
}

static void check_formatting(uint64_t value)
{
	CLEANUP(buffer_deinit) struct buffer out = { 0 };
	table_put_decimal(&out, value);
	table_put_address(&out, value);
	table_put_hundredths(&out, -(int64_t)(value % 1000000) - 1);
	buffer_put_hex(&out, value);
	char expected[128];
	snprintf(expected, sizeof(expected), "%" PRIu64 "\t0x%016" PRIx64 "\t%.2f\t%" PRIx64, value,
		 value, -(double)(value % 1000000 + 1) / 100, value);
	CHECK(span_is(buffer_span(&out), expected));
}

// One byte replaced by a character next to the digits in ASCII, or one digit too many, is refused.
static void check_parser(bool (*parse)(struct span, uint64_t *), char *text, uint64_t value,
			 uint64_t radix)
{
	uint64_t parsed, longer;
	const size_t size = strlen(text);
	CHECK(parse(span_of(text), &parsed) && parsed == value);

	text[size] = '7';
	const bool overflows = __builtin_mul_overflow(value, radix, &longer) ||
			       __builtin_add_overflow(longer, 7, &longer);
	CHECK(parse((struct span){ text, size + 1 }, &parsed) == !overflows);
	CHECK(overflows || parsed == longer);

	static const char strangers[] = "/:@G`g- \xb0\x10";
	text[random_below(size)] = strangers[random_below(sizeof(strangers))];
	CHECK(!parse((struct span){ text, size }, &parsed));
}

static void check_parsing(uint64_t value)
{
	char text[64];
	snprintf(text, sizeof(text), "%0*" PRIu64, (int)random_below(24), value);
	check_parser(parse_decimal, text, value, 10);
	snprintf(text, sizeof(text), "0x%016" PRIx64, value);
	check_parser(parse_hex, text, value, 16);
	snprintf(text, sizeof(text), "%0*" PRIX64, (int)random_below(20), value);
	check_parser(parse_hex, text, value, 16);
}

static int compare_items(const void *left, const void *right)
{
	const struct sort_item *a = left, *b = right;
	return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->value, b->value);
}

static void check_sort(size_t count)
{
	AUTO_FREE struct sort_item *items = NULL;
	AUTO_FREE struct sort_item *expected = NULL;
	CHECK(!ALLOCATE(items, count) && !ALLOCATE(expected, count));
	const uint64_t base = random_word();
	uint64_t varying = random_word();
	for (uint64_t thinning = random_below(6); thinning; thinning--)
		varying &= random_word();
	for (size_t i = 0; i < count; i++)
		items[i] = expected[i] = (struct sort_item){ base ^ (random_word() & varying), i };
	qsort(expected, count, sizeof(*expected), compare_items);
	CHECK(!sort_by_key(items, count));
	CHECK(memcmp(items, expected, count * sizeof(*items)) == 0);
}

static void check_sweep(void (*fill)(struct field_index *, struct span, int8_t))
{
	enum { LONGEST = 600 };
	static const char common[] = "\t\t\n ab~";
	char text[LONGEST + INDEX_WINDOW];
	memset(text, ' ', sizeof(text));
	const size_t size = random_below(LONGEST) + 1;
	for (size_t i = 0; i < size; i++)
		text[i] = common[random_below(sizeof(common) - 1)];
	text[random_below(size)] = (char)random_word();
	text[size - 1] = '\n';

	CLEANUP(field_index_deinit) struct field_index index = { 0 };
	CHECK(!field_index_init(&index, 1));
	fill(&index, (struct span){ text, size }, '\t');
	const char **start = index.starts;
	bool is_plain = true;
	for (size_t i = 0; i < size; i++) {
		if (text[i] == '\t' || text[i] == '\n')
			CHECK(*++start == text + i + 1);
		else
			is_plain &= isprint((uint8_t)text[i]) && !strchr("\\\"", text[i]);
	}
	CHECK(index.starts[0] == text && index.last == start && index.is_plain == is_plain);
}

int main(int argc, char **argv)
{
	seed_from_arguments(argc, argv);
	CHECK(setlocale(LC_CTYPE, "C.UTF-8"));
	for (size_t round = 0; round < ROUNDS; round++) {
		check_escapes();
		check_formatting(random_number());
		check_parsing(random_number());
		check_sweep(round % 2 && scan_can_be_wide() ? sweep_wide : sweep);
		if (round % 100 == 0)
			check_sort(random_below(round % 200 ? 100 : 3000));
	}
	return 0;
}
