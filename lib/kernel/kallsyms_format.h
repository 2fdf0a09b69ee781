// The symbol tables that a Linux kernel carries inside itself. The decoder and the encoder both
// follow this one description. Symbols are in address order.
#pragma once

#include "base/bytes.h"
#include "base/span.h"

enum kallsyms_table {
	KALLSYMS_END,
	// An entry for each symbol; see kallsyms_encoding.
	KALLSYMS_ADDRESSES,
	// The lowest address that is not a per-CPU one.
	KALLSYMS_RELATIVE_BASE,
	KALLSYMS_NUM_SYMS,
	// For each symbol a length, then that many token numbers. They expand to the type letter
	// and the name.
	KALLSYMS_NAMES,
	// The offset in the names of every KALLSYMS_MARKER_STRIDE-th symbol, from the first.
	KALLSYMS_MARKERS,
	// The symbols' numbers in order of name. Three-byte entries are always big-endian.
	KALLSYMS_SEQS_OF_NAMES,
	// Each token expanded, with a NUL after it. A byte that occurs in a name is its own token.
	KALLSYMS_TOKEN_TABLE,
	// The offset of each token in the token table.
	KALLSYMS_TOKEN_INDEX,
	KALLSYMS_TABLE_LIMIT
};

enum {
	KALLSYMS_TOKENS = 256,
	KALLSYMS_MARKER_STRIDE = 256,
	// The name order has three bytes for a symbol's number.
	KALLSYMS_SYMBOL_LIMIT = 1 << 24,
	// Lengths count tokens. Where a layout has long lengths, one of KALLSYMS_LONG_LENGTH or
	// more takes two bytes: its low seven bits plus KALLSYMS_LONG_LENGTH, then the rest.
	KALLSYMS_LONG_LENGTH = 0x80,
	KALLSYMS_LONG_LENGTH_MAX = 0x3fff,
	KALLSYMS_SHORT_LENGTH_MAX = 0xff,
	// Old kernels say `.align 8`, which some assemblers take for a power of two.
	KALLSYMS_ALIGNMENT_MAX = 256,
};

// How an entry v of KALLSYMS_ADDRESSES gives an address.
enum kallsyms_encoding {
	KALLSYMS_ABSOLUTE, // v, a whole word
	KALLSYMS_BASE_RELATIVE, // base + v, 32 bits unsigned
	KALLSYMS_ABSOLUTE_PERCPU, // 32 bits signed: v if v >= 0 (type A), else base - 1 - v
	KALLSYMS_SELF_RELATIVE, // the entry's own address + v, 32 bits signed
	KALLSYMS_ABSOLUTE_32, // v, 32 bits unsigned; only where a word has 32 bits
	KALLSYMS_ENCODING_LIMIT
};

struct kallsyms_layout {
	const char *name; // for users: the first release that has it
	enum kallsyms_table order[KALLSYMS_TABLE_LIMIT]; // ends in KALLSYMS_END
	uint32_t encodings; // bit 1 << encoding for each that kernels of this layout use
	bool has_word_counts; // num_syms and markers are words, not 32 bits
	bool has_long_lengths;
	uint8_t seq_size;
	uint8_t alignment; // 0 for a word
};

// Oldest first; ends in one without a name.
extern const struct kallsyms_layout kallsyms_layouts[];
// For users, by kallsyms_encoding.
extern const char *const kallsyms_encoding_names[KALLSYMS_ENCODING_LIMIT];

// All that decides the bytes of one kernel's tables.
struct kallsyms_format {
	const struct kallsyms_layout *layout;
	enum kallsyms_encoding encoding;
	uint8_t word_size; // 4 or 8
	enum byte_order order;
};

// Whether the layout has this encoding at this word size.
bool kallsyms_format_exists(const struct kallsyms_format *format);
// Every table starts on a multiple of this, after zero bytes.
size_t kallsyms_alignment(const struct kallsyms_format *format);
// Bytes in one entry; 1 for the names and the token table. 0 if the format leaves the table out,
// although its layout lists it.
size_t kallsyms_entry_size(const struct kallsyms_format *format, enum kallsyms_table table);
// The assembler's label, such as kallsyms_offsets.
const char *kallsyms_label(const struct kallsyms_format *format, enum kallsyms_table table);
