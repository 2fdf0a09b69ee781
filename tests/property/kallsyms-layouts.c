// Random symbols, encoded in every layout between random bytes, must come back unchanged. The
// encoder here spells each era out by itself, so that it checks kernel/kallsyms_format.c too.
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "object/object.h"
#include "property.h"

enum { SYMBOL_LIMIT = 900, NAME_LIMIT = 400, PERCPU_COUNT = 5, HEAD = 0x10000 };

enum mode { ABSOLUTE, RELATIVE, PERCPU, ZERO_BASE, SELF_RELATIVE, PLAIN_32 };

struct era {
	// Addresses, Base, Count, Names, Markers, Seqs, Tokens, Index.
	const char *order;
	enum mode first_mode, last_mode;
	bool word_counts, long_lengths, may_align_far;
	size_t seq_size, alignment;
};

static const struct era eras[] = {
	{ "ACNMTI", ABSOLUTE, ABSOLUTE, .word_counts = true, .may_align_far = true },
	{ "ABCNMTI", ABSOLUTE, ZERO_BASE, .word_counts = true, .may_align_far = true },
	{ "ABCNMTI", ABSOLUTE, ZERO_BASE, .may_align_far = true },
	{ "ABCNMTI", ABSOLUTE, ZERO_BASE, .long_lengths = true },
	{ "ABCNMSTI", ABSOLUTE, ZERO_BASE, .long_lengths = true, .seq_size = 4 },
	{ "ABCNMSTI", ABSOLUTE, ZERO_BASE, .long_lengths = true, .seq_size = 3 },
	{ "CNMTIABS", ABSOLUTE, ZERO_BASE, .long_lengths = true, .seq_size = 3 },
	{ "CNMTIAS", SELF_RELATIVE, PLAIN_32, .long_lengths = true, .seq_size = 3, .alignment = 4 },
};

static struct kernel {
	const struct era *era;
	enum mode mode;
	size_t word, count;
	enum byte_order order;
	uint64_t load_address, addresses[SYMBOL_LIMIT];
	char records[SYMBOL_LIMIT][NAME_LIMIT + 1];
	size_t markers[SYMBOL_LIMIT / 256 + 1], token_offsets[256], base_slot;
	struct buffer image;
} kernel;

// Code 0 is a token like any other. No name has a digit, by which other readers find the tokens.
static const char *token(size_t code)
{
	static char single[2];
	single[0] = code == '_' || code == 'A' || code == 'T' || (code >= 'a' && code <= 'z') ?
			    (char)code :
			    '\0';
	return code == 0   ? "ab" :
	       code == 200 ? "Tc" :
	       code == 255 ? "a_token_of_twenty_two_" :
			     single;
}

static void make_symbols(void)
{
	kernel.count = 20 + random_below(SYMBOL_LIMIT - 20);
	kernel.load_address = kernel.word == 8 ? 0xffff800008000000 : 0xc0008000;
	uint64_t address = kernel.load_address + HEAD;
	for (size_t i = 0; i < kernel.count; i++) {
		const bool is_percpu = kernel.mode == PERCPU && i < PERCPU_COUNT;
		kernel.addresses[i] = is_percpu ? i * 64 : address;
		address += is_percpu || i % 7 == 0 ? 0 : 4 + 4 * random_below(200);
		char *end = stpcpy(kernel.records[i], is_percpu ? "A" : i % 2 ? "T" : "t");
		end = stpcpy(end, i % 9 ? "" : token(255));
		const size_t longest = i % 50 ? 20 : kernel.era->long_lengths ? 370 : 220;
		for (size_t left = 1 + random_below(longest); left; left--)
			*end++ = "abcxyz_"[random_below(7)];
		*end = '\0';
	}
}

static void put_number(uint64_t value, size_t size, enum byte_order order)
{
	for (size_t i = 0; i < size; i++)
		buffer_put_byte(&kernel.image,
				(char)(value >> 8 * (order == ORDER_BIG ? size - 1 - i : i)));
}

static void put_record(struct span text)
{
	static const size_t longer[] = { 0, 200, 255 };
	char codes[NAME_LIMIT];
	size_t length = 0;
	while (text.size) {
		size_t code = (uint8_t)text.data[0];
		for (size_t i = 0; i < COUNT_OF(longer); i++)
			if (span_starts(text, token(longer[i])))
				code = longer[i];
		span_eat(&text, token(code));
		codes[length++] = (char)code;
	}
	if (kernel.era->long_lengths && length > 127)
		put_number((length & 127) + 128 + (length >> 7 << 8), 2, ORDER_LITTLE);
	else
		put_number(length, 1, ORDER_LITTLE);
	buffer_put(&kernel.image, (struct span){ codes, length });
}

static uint64_t entry_for(uint64_t address)
{
	const uint64_t base = kernel.load_address + HEAD;
	switch (kernel.mode) {
	case RELATIVE:
	case ZERO_BASE:
		return address - base;
	case PERCPU:
		return address < base ? address : base - 1 - address;
	case SELF_RELATIVE:
		return address - (kernel.load_address + kernel.image.size);
	default:
		return address;
	}
}

static void put_table(char table)
{
	const size_t start = kernel.image.size;
	const size_t count_size = kernel.era->word_counts ? kernel.word : 4;
	if (table == 'B' && kernel.mode != ABSOLUTE) {
		kernel.base_slot = start;
		put_number(kernel.mode == ZERO_BASE ? 0 : kernel.load_address + HEAD, kernel.word,
			   kernel.order);
	}
	if (table == 'C')
		put_number(kernel.count, count_size, kernel.order);
	for (size_t i = 0; i < kernel.count; i++) {
		if (table == 'A')
			put_number(entry_for(kernel.addresses[i]),
				   kernel.mode == ABSOLUTE ? kernel.word : 4, kernel.order);
		if (table == 'N' && i % 256 == 0)
			kernel.markers[i / 256] = kernel.image.size - start;
		if (table == 'N')
			put_record(span_of(kernel.records[i]));
		if (table == 'M' && i % 256 == 0)
			put_number(kernel.markers[i / 256], count_size, kernel.order);
		if (table == 'S')
			put_number(kernel.count - 1 - i, kernel.era->seq_size,
				   kernel.era->seq_size == 3 ? ORDER_BIG : kernel.order);
	}
	for (size_t code = 0; code < 256; code++) {
		if (table == 'T') {
			kernel.token_offsets[code] = kernel.image.size - start;
			buffer_put(&kernel.image,
				   (struct span){ token(code), strlen(token(code)) + 1 });
		}
		if (table == 'I')
			put_number(kernel.token_offsets[code], 2, kernel.order);
	}
}

static void pad_to(size_t alignment)
{
	while (kernel.image.size % alignment)
		buffer_put_byte(&kernel.image, '\0');
}

// Zeros are what most often surrounds a table, and what most easily passes for part of one.
static void put_noise(void)
{
	const bool zeros = random_below(2);
	for (size_t left = 8 + random_below(300); left; left--)
		put_number(zeros || left == 4 ? 0 : random_word(), 4, kernel.order);
}

// Among records for a densely relocated array, one of which fits but for its neighbours.
static void put_relocations(void)
{
	enum { AARCH64_RELATIVE = 0x403 };
	const uint64_t slot = kernel.load_address + kernel.base_slot;
	const uint64_t places[] = { slot, slot + 0x100000 - 8, slot + 0x100000, slot + 0x100008 };
	pad_to(8);
	for (size_t i = 0; i < COUNT_OF(places); i++) {
		put_number(places[i], 8, kernel.order);
		put_number(AARCH64_RELATIVE, 8, kernel.order);
		put_number(places[i] - kernel.base_slot + HEAD, 8, kernel.order);
	}
}

static void make_image(bool with_relocations)
{
	size_t alignment = kernel.era->alignment ? kernel.era->alignment : kernel.word;
	if (kernel.era->may_align_far && random_below(2))
		alignment = kernel.word == 8 ? 256 : 16;
	kernel.image.size = 0;
	put_noise();
	for (const char *table = kernel.era->order; *table; table++) {
		pad_to(alignment);
		put_table(*table);
	}
	pad_to(4);
	put_noise();
	if (with_relocations)
		put_relocations();
}

static void check_round_trip(void)
{
	const bool with_relocations =
		kernel.mode == ZERO_BASE && kernel.word == 8 && random_below(2);
	make_symbols();
	make_image(with_relocations);
	AUTO_CLOSE int fd = memfd_create("image", 0);
	CHECK(!file_flush(fd, &kernel.image, "image") && lseek(fd, 0, SEEK_SET) == 0);
	AUTO(object) *object = NULL;
	CHECK(!object_open_fd(fd, "image", &object));

	CLEANUP(symtab_deinit) struct symtab table = { 0 };
	struct symbol_request request = { 0 };
	if (kernel.mode == SELF_RELATIVE || (kernel.mode == ZERO_BASE && !with_relocations)) {
		struct error *err = object_read_symbols(object, NULL, &request, &table);
		CHECK(err && strstr(error_message(err), "--base"));
		error_destroy(err);
		request.has_base = true;
		request.base = kernel.load_address + (kernel.mode == ZERO_BASE ? HEAD : 0);
	}
	CHECK(!object_read_symbols(object, NULL, &request, &table));
	CHECK(table.count == kernel.count);
	for (size_t i = 0; i < kernel.count; i++) {
		CHECK(table.symbols[i].address == kernel.addresses[i]);
		CHECK(table.symbols[i].type == kernel.records[i][0]);
		CHECK(span_is(symbol_name(&table.symbols[i]), kernel.records[i] + 1));
	}
}

int main(int argc, char **argv)
{
	seed_from_arguments(argc, argv);
	for (kernel.era = eras; kernel.era < eras + COUNT_OF(eras); kernel.era++) {
		for (kernel.mode = kernel.era->first_mode; kernel.mode <= kernel.era->last_mode;
		     kernel.mode++) {
			for (size_t round = 0; round < 16; round++) {
				kernel.order = round % 2 ? ORDER_BIG : ORDER_LITTLE;
				kernel.word = kernel.mode == PERCPU || (round & 2 &&
									kernel.mode != PLAIN_32) ?
						      8 :
						      4;
				check_round_trip();
			}
		}
	}
	buffer_deinit(&kernel.image);
	return EXIT_SUCCESS;
}
