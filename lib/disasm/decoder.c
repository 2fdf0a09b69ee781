#include "disasm/decoder.h"

#include "base/dict.h"
#include "base/number.h"
#include "disasm/opcodes.h"

enum {
	// The cache starts again once it has this many, which bounds its memory.
	CACHE_ENTRIES_MAX = 1 << 17,
	CACHED_SIZE_MAX = 15,
	// A longer jump rarely repeats its displacement.
	CACHED_JUMP_SIZE_MAX = 4,
	LONG_SIZE = 3,
};

struct decoder {
	const struct arch_classifier *classifier;
	struct opcodes *opcodes;
	struct arch_decoder selection;
	enum byte_order data_order;
	uint64_t address_mask;

	// The instruction that shapes those after it, and how many of them are still to come.
	const char *shaper, *next;
	size_t shaped_left;
	char data_text[2 + HEX_DIGITS];

	// From an encoding to its instruction, in which `address` counts from the instruction.
	struct dict cache;
	struct arena cached_text;
	// No encoding starts with another, so any size that is found is right. These have a bit for
	// each size worth trying: by the first byte, and from LONG_SIZE up by that many.
	uint16_t short_sizes[1 << 8], long_sizes[1 << 16];
};

struct error *decoder_create(const struct arch *arch, const struct arch_encoding *encoding,
			     struct decoder **decoder)
{
	if (!arch->select_decoder)
		return error_create("there is no decoder for %s", arch->name);
	AUTO(decoder) *created = NULL;
	TRY(ALLOCATE(created, 1));
	created->selection = arch->select_decoder(encoding);
	created->data_order = encoding->order;
	created->address_mask = encoding->is_64 ? UINT64_MAX : UINT32_MAX;
	created->cache = DICT_OF(struct decoded);
	TRY(arch_classifier(arch, &created->classifier));
	TRY(opcodes_create(&created->selection, arch->elf_machines[0], &created->opcodes));
	*decoder = TAKE(created);
	return NULL;
}

static void empty_cache(struct decoder *decoder)
{
	dict_deinit(&decoder->cache);
	arena_deinit(&decoder->cached_text);
	decoder->cached_text = (struct arena){ 0 };
}

void decoder_destroy(struct decoder *decoder)
{
	if (decoder->opcodes)
		opcodes_destroy(decoder->opcodes);
	empty_cache(decoder);
	free(decoder);
}

static uint16_t *sizes_of(struct decoder *decoder, const char *code, bool is_long)
{
	if (!is_long)
		return &decoder->short_sizes[(uint8_t)code[0]];
	const uint32_t head = load_u16(code, ORDER_LITTLE) | (uint32_t)(uint8_t)code[2] << 16;
	return &decoder->long_sizes[head * 0x9e3779b1u >> 16];
}

static const struct decoded *find_cached(struct decoder *decoder, struct span code)
{
	uint32_t sizes = *sizes_of(decoder, code.data, false);
	if (code.size >= LONG_SIZE)
		sizes |= *sizes_of(decoder, code.data, true);
	for (; sizes && (size_t)__builtin_ctz(sizes) <= code.size; sizes &= sizes - 1) {
		const uint32_t entry =
			dict_find(&decoder->cache, span_head(code, (size_t)__builtin_ctz(sizes)));
		if (entry != DICT_ABSENT)
			return dict_value(&decoder->cache, entry);
	}
	return NULL;
}

// Whether the same bytes read the same anywhere, but for a target that moves with them.
static bool is_cacheable(const struct decoded *decoded)
{
	const struct instruction *instruction = &decoded->instruction;
	if (decoded->size > CACHED_SIZE_MAX || instruction->shaped_count ||
	    instruction->flags & TRAIT_PREFIX)
		return false;
	return !decoded->has_address ||
	       (decoded->ends_in_address && instruction->kind == KIND_JUMP &&
		!(instruction->flags & TRAIT_ABSOLUTE) && decoded->size <= CACHED_JUMP_SIZE_MAX);
}

static struct error *add_to_cache(struct decoder *decoder, struct span code, uint64_t address,
				  struct span text, const struct decoded *decoded)
{
	if (decoder->cache.count == CACHE_ENTRIES_MAX)
		empty_cache(decoder);
	struct span copy;
	uint32_t entry;
	TRY(arena_copy(&decoder->cached_text, text, &copy));
	TRY(dict_add(&decoder->cache, span_head(code, decoded->size), &entry, NULL));
	*sizes_of(decoder, code.data, decoded->size >= LONG_SIZE) |=
		(uint16_t)(1u << decoded->size);

	struct decoded *cached = dict_value(&decoder->cache, entry);
	*cached = *decoded;
	cached->address -= address;
	struct span *parts[] = { &cached->instruction.mnemonic, &cached->instruction.operands,
				 &cached->instruction.comment };
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		parts[i]->data = copy.data + (parts[i]->data - text.data);
	return NULL;
}

static void put_data(struct decoder *decoder, struct span code, size_t size, enum byte_order order,
		     struct decoded *decoded)
{
	const uint32_t value = size == 4 ? load_u32(code.data, order) :
			       size == 2 ? load_u16(code.data, order) :
					   (uint8_t)code.data[0];
	format_hex(decoder->data_text + 2, value);
	char *end = decoder->data_text + sizeof(decoder->data_text), *start = end - 2 * size - 2;
	start[0] = '0';
	start[1] = 'x';
	*decoded = (struct decoded){
		.size = (uint8_t)size,
		.instruction = { .kind = KIND_DATA,
				 .mnemonic = span_of(size == 4 ? ".word" :
						     size == 2 ? ".short" :
								 ".byte"),
				 .operands = span_between(start, end) },
	};
}

// The largest of 4, 2 and 1 that fits and is aligned.
static size_t data_size(size_t limit, uint64_t address)
{
	return limit >= 4 && address % 4 == 0 ? 4 : limit >= 2 && address % 2 == 0 ? 2 : 1;
}

void decoder_data(struct decoder *decoder, struct span code, uint64_t address,
		  struct decoded *decoded)
{
	put_data(decoder, code, data_size(code.size, address), decoder->data_order, decoded);
}

static void classify(const struct decoder *decoder, const struct opcodes_text *text,
		     struct decoded *decoded)
{
	struct instruction *instruction = &decoded->instruction;
	arch_classify(decoder->classifier, text->text, instruction);
	decoded->size = (uint8_t)text->size;
	decoded->address = text->address;
	decoded->has_address = text->printed_address.size;
	decoded->ends_in_address = decoded->has_address && span_end(text->printed_address) ==
								   span_end(instruction->operands);
	if (decoded->ends_in_address)
		instruction->operands.size -=
			MIN(text->printed_address.size, instruction->operands.size);
	if (decoder->selection.guesses_comments || decoder->selection.remembers_address)
		instruction->comment.size = 0;
	if (decoder->selection.guesses_comments)
		decoded->has_address = decoded->ends_in_address;
}

// `is_split` says that the caller knows the target.
static struct error *decode(struct decoder *decoder, struct span code, uint64_t address,
			    bool is_split, struct decoded *decoded)
{
	const size_t offset = decoder->shaped_left ? (size_t)(code.data - decoder->shaper) : 0;
	const struct span shaped = span_between(code.data - offset, span_end(code));
	const struct opcodes_text text =
		opcodes_decode(decoder->opcodes, shaped, address - offset, offset);
	classify(decoder, &text, decoded);
	if (!text.size || !decoded->instruction.mnemonic.size) {
		const size_t size = MIN(code.size, text.size ? text.size : decoder->selection.unit);
		put_data(decoder, code, data_size(size, 0), decoder->selection.code_order, decoded);
		return NULL;
	}
	const bool is_repeatable =
		text.is_self_contained || decoder->selection.guesses_comments ||
		(decoder->selection.reads_ahead && decoded->instruction.kind != KIND_DATA);
	if (is_split || (!offset && is_repeatable && is_cacheable(decoded)))
		return add_to_cache(decoder, code, address, text.text, decoded);
	return NULL;
}

static void follow_shaping(struct decoder *decoder, const char *code, const struct decoded *decoded)
{
	if (decoded->instruction.shaped_count) {
		decoder->shaper = code;
		decoder->shaped_left = decoded->instruction.shaped_count;
	} else if (decoder->shaped_left) {
		decoder->shaped_left--;
	}
	decoder->next = code + decoded->size;
}

struct error *decoder_instruction(struct decoder *decoder, struct span code, uint64_t address,
				  struct decoded *decoded)
{
	if (code.data != decoder->next)
		decoder->shaped_left = 0;
	struct arch_split split;
	const bool is_split = decoder->selection.split && !decoder->shaped_left &&
			      decoder->selection.split(code, address, &split);
	const struct span encoding = is_split ? (struct span){ split.rest, split.size } : code;

	const struct decoded *cached = decoder->shaped_left ? NULL : find_cached(decoder, encoding);
	if (cached) {
		*decoded = *cached;
		decoded->address += address;
	} else {
		TRY(decode(decoder, encoding, address, is_split, decoded));
		follow_shaping(decoder, code.data, decoded);
	}
	decoded->address = (is_split ? split.target : decoded->address) & decoder->address_mask;
	return NULL;
}
