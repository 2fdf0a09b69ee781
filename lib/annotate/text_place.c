#include "annotate/text_place.h"

#include "base/number.h"
#include "symbols/names.h"

// What stands between the brackets in `1c4 <name+0x4>`.
static void read_label(struct span text, struct place *place)
{
	struct span label = span_skip(text, without_label(text).size + strlen(" <"));
	const char *close = span_find_last(label, '>');
	const struct objdump_label parsed =
		objdump_parse_label(close ? span_between(label.data, close) : SPAN(""));
	place->name = name_without_version(parsed.name);
	place->offset = parsed.offset;
}

// The word before the label; without one, the whole text if it has 0x. Either may stand in
// parentheses.
static void read_comment(struct span comment, struct place *place)
{
	struct span address = without_label(comment);
	const bool has_label = address.size < comment.size;
	const char *space = has_label ? span_find_last(address, ' ') : NULL;
	if (space)
		address = span_between(space + 1, span_end(address));
	span_eat(&address, "(");
	span_eat_suffix(&address, ")");
	place->has_address =
		(has_label || span_starts(address, "0x")) && parse_hex(address, &place->address);
	if (place->has_address)
		read_label(comment, place);
}

// GNU prints an address in hex. LLVM does so with 0x, and otherwise means a decimal displacement,
// or for an absolute jump the low bits.
static void read_operand(const struct arch *arch, const struct line *line, bool is_llvm,
			 struct place *place)
{
	const struct instruction *instruction = &line->instruction;
	const bool has_label =
		without_label(instruction->operands).size < instruction->operands.size;
	struct span word = last_operand(instruction);
	if (span_starts(word, "0x") || !(is_llvm || arch->prints_displacements)) {
		const bool is_address = has_label || is_direct_branch(instruction) ||
					instruction->flags & TRAIT_ABSOLUTE;
		place->has_address = is_address && parse_hex(word, &place->address);
	} else if (is_direct_branch(instruction) && (has_label || arch->prints_displacements) &&
		   parse_number(span_cut(&word, '('), &place->address)) {
		place->has_address = true;
		place->address += instruction->flags & TRAIT_ABSOLUTE ? line->address >> 28 << 28 :
									line->address;
	}
	if (place->has_address && !(instruction->flags & TRAIT_UPPER_PART))
		read_label(instruction->operands, place);
}

struct place text_place(const struct arch *arch, const struct line *line, bool is_llvm)
{
	const struct instruction *instruction = &line->instruction;
	struct place in_comment = { 0 }, in_operand = { 0 };
	read_comment(instruction->comment, &in_comment);
	read_operand(arch, line, is_llvm, &in_operand);
	// Without a label, a number in a comment is mostly a constant in another radix.
	if (!is_direct_branch(instruction))
		return in_comment.name.size ? in_comment : in_operand;
	const bool adds_name = !in_operand.name.size && in_comment.address == in_operand.address;
	return in_comment.has_address && (arch->prints_displacements || adds_name) ? in_comment :
										     in_operand;
}

// What the instruction adds to the relocation's addend. An absolute branch prints what its field
// holds; others print that plus where their displacement counts from.
static uint64_t offset_in_field(const struct arch *arch, const struct line *line, uint64_t address)
{
	if (!line->place.has_address)
		return 0;
	if (is_branch(&line->instruction) && line->instruction.flags & TRAIT_ABSOLUTE)
		return line->place.address;
	return (arch->counts_from_end ? line->place.address : line->address) - address;
}

void text_place_relocate(const struct arch *arch, struct objdump_label symbol, uint64_t address,
			 struct span section, struct line *line)
{
	struct instruction *instruction = &line->instruction;
	const uint64_t offset = (uint64_t)symbol.offset + offset_in_field(arch, line, address);
	// objdump's own label is then right, and names a function.
	if (span_equal(symbol.name, section) && line->place.has_address &&
	    line->place.address == offset)
		return;
	// An operand that holds the unrelocated address would mislead.
	const struct span last = last_operand(instruction);
	line->ends_in_place =
		line->place.has_address && !arch->prints_displacements &&
		(without_label(instruction->operands).size < instruction->operands.size ||
		 is_direct_branch(instruction));
	if (line->ends_in_place)
		instruction->operands = span_between(instruction->operands.data, last.data);
	line->place = (struct place){
		.name = name_without_version(symbol.name),
		.offset = (int64_t)offset,
		.address = offset,
		.has_address = span_equal(symbol.name, section),
	};
}
