#include "kernel/kallsyms_format.h"

#define ADDRESS_TABLES KALLSYMS_ADDRESSES, KALLSYMS_RELATIVE_BASE
#define NAME_TABLES KALLSYMS_NUM_SYMS, KALLSYMS_NAMES, KALLSYMS_MARKERS
#define TOKEN_TABLES KALLSYMS_TOKEN_TABLE, KALLSYMS_TOKEN_INDEX

// Until 7.0 the kernel's configuration chooses among these.
enum {
	CONFIGURABLE =
		1 << KALLSYMS_ABSOLUTE | 1 << KALLSYMS_BASE_RELATIVE | 1 << KALLSYMS_ABSOLUTE_PERCPU
};

const struct kallsyms_layout kallsyms_layouts[] = {
	{ .name = "2.6",
	  .order = { KALLSYMS_ADDRESSES, NAME_TABLES, TOKEN_TABLES },
	  .encodings = 1 << KALLSYMS_ABSOLUTE,
	  .has_word_counts = true },
	{ .name = "4.6",
	  .order = { ADDRESS_TABLES, NAME_TABLES, TOKEN_TABLES },
	  .encodings = CONFIGURABLE,
	  .has_word_counts = true },
	{ .name = "4.20",
	  .order = { ADDRESS_TABLES, NAME_TABLES, TOKEN_TABLES },
	  .encodings = CONFIGURABLE },
	{ .name = "6.1",
	  .order = { ADDRESS_TABLES, NAME_TABLES, TOKEN_TABLES },
	  .encodings = CONFIGURABLE,
	  .has_long_lengths = true },
	// The first form of the name order, which some 6.1 stable releases shipped.
	{ .name = "6.1-seqs32",
	  .order = { ADDRESS_TABLES, NAME_TABLES, KALLSYMS_SEQS_OF_NAMES, TOKEN_TABLES },
	  .encodings = CONFIGURABLE,
	  .has_long_lengths = true,
	  .seq_size = 4 },
	// Later 6.1 stable releases have this too.
	{ .name = "6.2",
	  .order = { ADDRESS_TABLES, NAME_TABLES, KALLSYMS_SEQS_OF_NAMES, TOKEN_TABLES },
	  .encodings = CONFIGURABLE,
	  .has_long_lengths = true,
	  .seq_size = 3 },
	{ .name = "6.4",
	  .order = { NAME_TABLES, TOKEN_TABLES, ADDRESS_TABLES, KALLSYMS_SEQS_OF_NAMES },
	  .encodings = CONFIGURABLE,
	  .has_long_lengths = true,
	  .seq_size = 3 },
	{ .name = "7.0",
	  .order = { NAME_TABLES, TOKEN_TABLES, KALLSYMS_ADDRESSES, KALLSYMS_SEQS_OF_NAMES },
	  .encodings = 1 << KALLSYMS_SELF_RELATIVE | 1 << KALLSYMS_ABSOLUTE_32,
	  .has_long_lengths = true,
	  .seq_size = 3,
	  .alignment = 4 },
	{ 0 },
};

const char *const kallsyms_encoding_names[KALLSYMS_ENCODING_LIMIT] = {
	[KALLSYMS_ABSOLUTE] = "absolute",
	[KALLSYMS_BASE_RELATIVE] = "base-relative",
	[KALLSYMS_ABSOLUTE_PERCPU] = "absolute-percpu",
	[KALLSYMS_SELF_RELATIVE] = "self-relative",
	[KALLSYMS_ABSOLUTE_32] = "absolute-32",
};

bool kallsyms_format_exists(const struct kallsyms_format *format)
{
	return format->layout->encodings >> format->encoding & 1 &&
	       (format->encoding != KALLSYMS_ABSOLUTE_32 || format->word_size == 4);
}

size_t kallsyms_alignment(const struct kallsyms_format *format)
{
	return format->layout->alignment ? format->layout->alignment : format->word_size;
}

size_t kallsyms_entry_size(const struct kallsyms_format *format, enum kallsyms_table table)
{
	const bool is_absolute = format->encoding == KALLSYMS_ABSOLUTE;
	switch (table) {
	case KALLSYMS_ADDRESSES:
		return is_absolute ? format->word_size : 4;
	case KALLSYMS_RELATIVE_BASE:
		return is_absolute ? 0 : format->word_size;
	case KALLSYMS_NUM_SYMS:
	case KALLSYMS_MARKERS:
		return format->layout->has_word_counts ? format->word_size : 4;
	case KALLSYMS_SEQS_OF_NAMES:
		return format->layout->seq_size;
	case KALLSYMS_TOKEN_INDEX:
		return 2;
	default:
		return 1;
	}
}

const char *kallsyms_label(const struct kallsyms_format *format, enum kallsyms_table table)
{
	static const char *const labels[KALLSYMS_TABLE_LIMIT] = {
		[KALLSYMS_ADDRESSES] = "kallsyms_offsets",
		[KALLSYMS_RELATIVE_BASE] = "kallsyms_relative_base",
		[KALLSYMS_NUM_SYMS] = "kallsyms_num_syms",
		[KALLSYMS_NAMES] = "kallsyms_names",
		[KALLSYMS_MARKERS] = "kallsyms_markers",
		[KALLSYMS_SEQS_OF_NAMES] = "kallsyms_seqs_of_names",
		[KALLSYMS_TOKEN_TABLE] = "kallsyms_token_table",
		[KALLSYMS_TOKEN_INDEX] = "kallsyms_token_index",
	};
	if (table == KALLSYMS_ADDRESSES && format->encoding == KALLSYMS_ABSOLUTE)
		return "kallsyms_addresses";
	return labels[table];
}
